"""Who a fact is about."""

import secrets
from dataclasses import dataclass, field

from memory.language.lexicon import word_lists
from memory.language.roles import person
from memory.language.values import words
from memory.records import Fact
from memory.snapshot import Snapshot
from memory.writing.lookup import Claims

_ONE_EACH = frozenset(word_lists(__file__)["one_each"])


@dataclass(frozen=True)
class Subject:
    role: str
    id: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    """`which` of several ("elder"), and `of` whom when the speaker is not the user."""


def find_subject(snapshot: Snapshot, speaker: str, who: str, name: str | None = None) -> Subject | None:
    """None when the words could mean nobody, or more than one: the statement is then kept only as a note."""
    if who == "user":
        return Subject(speaker)
    claims, whose = snapshot.view(Claims), {} if speaker == "user" else {"of": speaker}
    meant = person(who)
    if meant is None:
        named = _called([fact for fact in claims.names() if fact.subject_id], who)
        return _subject(named[0]) if len({fact.subject_id for fact in named}) == 1 else None
    facts = [fact for fact in claims.about(meant.role) if fact.details.get("of") == whose.get("of")]
    known = {fact.subject_id: fact for fact in facts}
    new = Subject(meant.role, secrets.token_hex(6), whose | ({"which": meant.qualifier} if meant.qualifier else {}))
    same = [fact for fact in facts if meant.qualifier and fact.details.get("which") == meant.qualifier]
    if same := same or (_called(facts, name) if name else []):
        return Subject(meant.role, same[0].subject_id, _subject(same[0]).details | new.details)
    if not known or (meant.qualifier and meant.role not in _ONE_EACH):
        return new
    if name and meant.role not in _ONE_EACH and (len(known) > 1 or any(fact.slot == "name" for fact in facts)):
        return new
    return _subject(facts[0]) if len(known) == 1 else None


def named_subject(snapshot: Snapshot, who: str) -> Subject:
    """For a subject that a caller states outright, which stands as it is unless it names a role."""
    meant = person(who)
    return find_subject(snapshot, "user", who) or (Subject(meant.role, secrets.token_hex(6)) if meant else Subject(who))


def _called(facts: list[Fact], name: str) -> list[Fact]:
    wanted = words(name)
    return [fact for fact in facts if fact.slot == "name" and wanted and words(fact.value)[: len(wanted)] == wanted]


def _subject(fact: Fact) -> Subject:
    return Subject(fact.subject, fact.subject_id, {k: v for k, v in fact.details.items() if k in ("which", "of")})
