"""Reviewers' decisions, read as marked texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from memory.audit.records import Label
from memory.engine import Engine
from memory.learning.access import consenting
from memory.snapshot import Snapshot
from memory.stores.schema import records


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    slot: str
    subject: str
    denial: bool = False


@dataclass(frozen=True, slots=True)
class Marked:
    owner: str
    text: str
    previous: str | None
    marks: tuple[Mark, ...]
    rejected: tuple[Mark, ...] = ()


def reviewed(engine: Engine, tenant: str) -> Iterator[Marked]:
    """Each statement that a reviewer ruled on, with all its facts, once none of them waits for review."""
    owners = select(records.c.owner).filter_by(task="train", tenant=tenant).distinct()
    for (owner,) in engine.database.paged(owners, records.c.owner):
        with engine.users.read(consenting(engine, owner)) as snapshot:
            found = list(_of_one(snapshot, owner))
        yield from found


def _of_one(snapshot: Snapshot, owner: str) -> Iterator[Marked]:
    by_statement = defaultdict(list)
    for label in sorted(snapshot.of(Label).values(), key=lambda label: label.order):
        by_statement[label.statement_id].append(label)
    for statement_id, labels in by_statement.items():
        statement, facts = snapshot.statements.get(statement_id), snapshot.citing(statement_id)
        if statement is None or any(fact.waits_for == "review" for fact in facts):
            continue
        marks = {
            (evidence.start, evidence.end): Mark(evidence.start, evidence.end, fact.slot, fact.subject)
            for fact in facts
            for evidence in fact.evidence
            if evidence.statement_id == statement_id and fact.source == "conversation"
        }
        rejected = []
        for label in labels:
            mark = Mark(label.start, label.end, label.slot, label.subject, label.denial)
            if label.decision == "reject":
                rejected.append(mark)
            else:
                marks[mark.start, mark.end] = mark
        previous = next((label.previous for label in labels if label.previous), None)
        yield Marked(owner, statement.text, previous, tuple(marks[place] for place in sorted(marks)), tuple(rejected))
