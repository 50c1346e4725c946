"""Whether a statement is a note of its own, and which domain it is filed under."""

import re
from collections.abc import Iterable, Mapping

from memory.change import Change
from memory.language.terms import terms
from memory.policy.slots import Slot
from memory.records import UNSORTED, Fact, Statement
from memory.writing.filing import file_by
from mnemoray.wire.inference import Encoding

NOTE_RETENTION_DAYS = 730
_TERMS_OF_A_BARE_RESTATEMENT = 3
_PARTICULAR = re.compile(r"(?<=[a-z] )[A-Z][a-z]+|\d+")
_RANKS = {UNSORTED: 5, "health": 4, "finance": 3, "work": 1, "study": 1, "general": 0}


def domain_of(encoding: Encoding | None, *, is_placed: bool = False) -> str:
    return file_by(encoding.domains, is_placed=is_placed) if encoding else UNSORTED


def no_lower(least: str, encoding: Encoding | None, *, is_placed: bool = False) -> str:
    """The domain for new words of a memory that was filed under `least`."""
    return stricter(least, domain_of(encoding, is_placed=is_placed or least not in _RANKS))


def stricter(*domains: str) -> str:
    """A tenant's own domains rank below the sensitive ones and above the rest."""
    return max(domains, key=lambda domain: _RANKS.get(domain, 2))


def refile(change: Change, statement: Statement, domain: str) -> None:
    """Raises a statement to the domain of a slot that it fills."""
    if (domain := stricter(statement.domain, domain)) != statement.domain:
        file_under(change, change.amend(statement, domain=domain, domain_vectors=None))


def file_under(change: Change, statement: Statement) -> None:
    """A fact shows its statement's words, so it is always filed with it."""
    for fact in change.snapshot.citing(statement.id):
        if fact.evidence[0].statement_id == statement.id and fact.domain != statement.domain:
            change.update(fact, "filed", domain=statement.domain)


def sort_out(change: Change, statement_ids: Iterable[str], slots: Mapping[str, Slot]) -> None:
    """A statement is a note unless a fact shows its words, or it merely restates one."""
    for statement in filter(None, map(change.snapshot.statements.get, statement_ids)):
        facts = [fact for fact in change.snapshot.citing(statement.id) if fact.status != "pending"]
        shown_by_a_fact = any(fact.evidence[0].statement_id == statement.id for fact in facts)
        note = not shown_by_a_fact and (not facts or says_more(statement.text, facts, slots))
        if note != statement.note:
            change.amend(statement, note=note)


def says_more(text: str, facts: list[Fact], slots: Mapping[str, Slot]) -> bool:
    """A single new word is enough if it is a name or a number: a second dog, or another dose."""
    beyond = _beyond(text, [(fact.slot, fact.value) for fact in facts], slots)
    return len(beyond) > _TERMS_OF_A_BARE_RESTATEMENT or not beyond.isdisjoint(
        terms(" ".join(_PARTICULAR.findall(text)))
    )


def is_plain(text: str, stated: list[tuple[str, str]], slots: Mapping[str, Slot]) -> bool:
    """Whether it has at most one word besides the `stated` slots and values."""
    # A pair of Chinese characters may straddle a value and its verb, so only single ones count.
    return bool(stated) and sum(term.isascii() or len(term) == 1 for term in _beyond(text, stated, slots)) <= 1


def _beyond(text: str, stated: list[tuple[str, str]], slots: Mapping[str, Slot]) -> set[str]:
    known = " ".join(word for slot, value in stated for word in (value, *(slots[slot].keys if slot in slots else ())))
    return set(terms(text)) - set(terms(known))
