"""Whether a statement is a note of its own, and which domain it is filed under."""

from collections.abc import Iterable, Mapping

from memory.change import Change
from memory.language.terms import terms
from memory.policy.slots import Slot
from memory.records import UNSORTED, Fact, Statement
from mnemoray.wire.inference import Encoding

NOTE_RETENTION_DAYS = 730
SENSITIVE = ("health", "finance")
SENSITIVE_FROM = 0.25
"""A text is filed as sensitive from this probability, though another domain be likelier."""
_TERMS_OF_A_BARE_RESTATEMENT = 3


def domain_of(encoding: Encoding | None) -> str:
    if encoding is None:
        return UNSORTED
    likeliest = max(encoding.domains, key=encoding.domains.__getitem__)
    return next((domain for domain in SENSITIVE if encoding.domains.get(domain, 0) >= SENSITIVE_FROM), likeliest)


def stricter(*domains: str) -> str:
    """A tenant's own domains rank below the sensitive ones and above the rest."""
    ranks = {UNSORTED: 5, "health": 4, "finance": 3, "work": 1, "study": 1, "general": 0}
    return max(domains, key=lambda domain: ranks.get(domain, 2))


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
    known = " ".join(word for fact in facts for word in (fact.value, *slots.get(fact.slot, Slot()).keys))
    return len(set(terms(text)) - set(terms(known))) > _TERMS_OF_A_BARE_RESTATEMENT
