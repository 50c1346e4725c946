"""Turns what the rules and the tagger found in a statement into claims: facts that are not settled yet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from memory.audit.records import Label
from memory.language.clauses import clauses
from memory.language.dates import find_period, refers_back
from memory.language.values import words
from memory.policy.rules import CLEAR, SLOT_ACTIONS, RuleMatch
from memory.policy.slots import Slot
from memory.records import ANY_VALUE, Evidence, Fact, Statement, new_id
from memory.snapshot import Snapshot
from memory.writing.admission import SECRET
from memory.writing.lookup import Wordings
from memory.writing.subjects import Subject, find_subject
from mnemoray.wire.inference import Operation


@dataclass(frozen=True)
class Occasion:
    """When and where a statement was said this time; it may have been said before."""

    statement: Statement
    said_at: datetime
    zone: ZoneInfo
    now: datetime
    tags: tuple[str, ...] = ()
    previous: str | None = None
    follows: str | None = None
    """The statement of the speaker's last turn in the session, if that was kept."""


def rule_operation(match: RuleMatch) -> Operation:
    action = match.action if match.action in SLOT_ACTIONS else "end" if match.action == CLEAR else "assert"
    value = ANY_VALUE if match.action == CLEAR else match.value
    return Operation(action, match.subject, match.target, value, match.evidence, match.confidence)  # type: ignore[arg-type]


def in_order(operations: list[Operation]) -> Iterator[tuple[Operation, str | None]]:
    """Endings before what replaces them, and names before what is said of the named. Each with its subject's name."""
    names = [op for op in operations if op.target == "name" and op.action == "assert" and op.subject != "user"]
    for operation in sorted(operations, key=lambda op: (op not in names, op.action != "end")):
        own = [name for name in names if name.subject == operation.subject]
        before = [name for name in own if name.evidence <= operation.evidence]
        yield operation, (before[-1] if before else own[0]).value if own else None


def draw_claim(
    snapshot: Snapshot, occasion: Occasion, operation: Operation, name: str | None, slots: Mapping[str, Slot]
) -> Fact | None:
    """None when the operation cannot be a fact, and its statement is left a note."""
    statement, slot = occasion.statement, slots.get(operation.target)
    value = slot and (ANY_VALUE if operation.value == ANY_VALUE else slot.accept(operation.value))
    if not slot or not value or SECRET in value or _was_rejected(snapshot, statement, operation):
        return None
    if not words(value) and operation.action != "end":
        return None
    subject = find_subject(snapshot, statement.speaker, operation.subject, name)
    start = _start(occasion, operation)
    if subject is None or (start > occasion.said_at and (operation.action == "end" or not slot.several)):
        return None  # A move or a new job that is still ahead has not replaced anything.
    operation = replace(operation, value=value)
    return new_fact(occasion, subject, operation, min(start, occasion.said_at), slot)


def new_fact(occasion: Occasion, subject: Subject, operation: Operation, start: datetime, slot: Slot) -> Fact:
    statement = occasion.statement
    return Fact(
        id=new_id(),
        subject=subject.role,
        subject_id=subject.id,
        slot=operation.target,
        value=operation.value,
        evidence=(Evidence(statement.id, *operation.evidence, occasion.said_at),),
        confidence=operation.confidence,
        source=statement.source,
        domain=statement.domain,
        tags=(*occasion.tags, operation.occasion) if operation.occasion else occasion.tags,
        valid_from=start,
        stored_at=occasion.now,
        expires_at=occasion.now + timedelta(days=slot.retention_days),
        denial=operation.action == "end",
        details=subject.details,
    )


def _start(occasion: Occasion, operation: Operation) -> datetime:
    """By the words that the tagger tied to it. Other dates in its clause count only if they lie ahead."""
    statement, said_at, when = occasion.statement, occasion.said_at, operation.when
    if when:
        period = statement.about if refers_back(when) else find_period(when, said_at, occasion.zone)
        return period[0] if period else said_at
    if statement.about is None or statement.about[0] <= said_at:
        return said_at
    start, end = operation.evidence
    clause = next(statement.text[first:last] for first, last in clauses(statement.text) if start < last)
    period = find_period(clause.replace(statement.text[start:end], " "), said_at, occasion.zone)
    return max(period[0], said_at) if period else said_at


def _was_rejected(snapshot: Snapshot, statement: Statement, operation: Operation) -> bool:
    return bool(snapshot.of(Label)) and any(
        isinstance(label, Label)
        and label.decision != "approve"
        and (label.proposed_slot, words(label.proposed_value)) == (operation.target, words(operation.value))
        for same in snapshot.view(Wordings).like(statement)
        for label in snapshot.dependents(same.id)
    )
