"""A snapshot's statements and memories as columns, keyword postings and vectors."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from math import inf
from typing import NamedTuple

import numpy as np

from memory.language.terms import terms
from memory.recall.cues import STATEMENT_CUES
from memory.recall.tables import Codes, Column, Postings, VectorTable
from memory.records import Fact, Statement
from memory.snapshot import Snapshot
from mnemoray.wire.inference import Vectors

_SPARE_ROWS = 1000
_STATEMENT = np.dtype(
    [("turn", "i8"), ("speaker", "i4"), ("domain", "i4"), ("length", "f4"), ("order", "i8")]
    + [(name, "f8") for name in ("said_at", "about_from", "about_until")]
    + [(name, "?") for name in STATEMENT_CUES.names],
    align=True,
)
_MEMORY = np.dtype(
    [("live", "?"), ("superseded", "?"), ("statement", "i4"), ("label", "i4")]
    + [(name, "f8") for name in ("valid_from", "valid_until", "used_at", "gone_at")],
    align=True,
)


class Label(NamedTuple):
    """What walls and filters ask of a memory. Many memories share one, so each is judged once for a search."""

    kind: str
    slot: str | None
    subject: str
    is_speaker: bool
    """Whether its subject is the one who said it."""
    domain: str
    tags: tuple[str, ...]
    discloses: frozenset[str]
    """The domains of its statement and of every fact that the statement states."""


class Index:
    """A snapshot view. Rows are only added; those of changed records die, and are swept once they are the majority."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.statements = Column(_STATEMENT)
        self.memories = Column(_MEMORY)
        self.records: dict[int, Fact | Statement] = {}
        """By memory row."""
        self.words = Postings()
        """Statement rows, by the terms of their text."""
        self.keys = Postings()
        """Memory rows, by the terms of a fact's value."""
        self.vectors: dict[tuple[str | None, int], VectorTable] = {}
        """By the domain whose encoder made them (None for the shared one) and by width."""
        self.labels = Codes[Label]()
        self.speakers = Codes[str]()
        self.domains = Codes[str]()
        self.by_row: dict[int, Statement] = {}
        self.memories_of: dict[str, list[int]] = {}
        """Memory rows, by their statement's id; its facts come before its note."""
        self._memory_rows: dict[str, int] = {}
        self._sessions = Codes[tuple[bool, str]]()
        self.statement_rows: dict[str, int] = {}
        self._cited: dict[str, list[str]] = {}

    def update(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        dead = max(len(self.memories.values) - len(self._memory_rows), len(self.statements.values) - len(self.by_row))
        if dead > max(len(self._memory_rows), _SPARE_ROWS):
            self._clear()
            changed = snapshot.records
        touched = self._touched(snapshot, changed)
        for statement_id in touched:
            self._retire(statement_id, snapshot.statements.get(statement_id))
        statements = [snapshot.statements[id_] for id_ in touched if id_ in snapshot.statements]
        self._add_statements([statement for statement in statements if statement.id not in self.statement_rows])
        rows: list[tuple[float, ...]] = []
        for statement in statements:
            rows += self._add_memories(statement, snapshot.citing(statement.id), len(self.memories.values) + len(rows))
        self.memories.extend(rows)

    def rows_of(self, record_id: str) -> list[int]:
        """The record's own memory row; for a statement that is not a note, those of its facts."""
        return [self._memory_rows[record_id]] if record_id in self._memory_rows else self.memories_of.get(record_id, [])

    def _touched(self, snapshot: Snapshot, changed: Collection[str]) -> dict[str, None]:
        """The ids that changed, and those of the statements that a changed fact cites or cited."""
        touched = dict.fromkeys(changed)
        for record_id in changed:
            touched.update(dict.fromkeys(self._cited.pop(record_id, ())))
            if fact := snapshot.facts.get(record_id):
                cited = self._cited[record_id] = [evidence.statement_id for evidence in fact.evidence]
                touched.update(dict.fromkeys(cited))
        return touched

    def _retire(self, statement_id: str, new: Statement | None) -> None:
        for row in self.memories_of.pop(statement_id, ()):
            self.memories.values["live"][row] = False
            del self._memory_rows[self.records.pop(row).id]
        old_row = self.statement_rows.get(statement_id)
        # Most changes only mark a statement as used, and need not read its text again.
        if old_row is not None and (new is None or _content(new) != _content(self.by_row[old_row])):
            del self.statement_rows[statement_id], self.by_row[old_row]

    def _add_statements(self, statements: list[Statement]) -> None:
        rows = []
        vectors: dict[tuple[str | None, int], list[tuple[int, Vectors]]] = defaultdict(list)
        for row, statement in enumerate(statements, len(self.statements.values)):
            self.statement_rows[statement.id], self.by_row[row] = row, statement
            words = set(terms(statement.text))
            # A number that the query gives without the words around it may not get masked.
            self.words.add(row, words.union(whole.casefold() for _, whole in statement.numbers))
            rows.append(self._describe(statement, len(words)))
            for domain, encoded in (None, statement.vectors), (statement.domain, statement.domain_vectors):
                if encoded:
                    vectors[domain, encoded.dim].append((row, encoded))
        self.statements.extend(rows)
        for space, owned in vectors.items():
            self.vectors.setdefault(space, VectorTable(space[1])).extend(owned)

    def _describe(self, statement: Statement, length: int) -> tuple[float, ...]:
        session = self._sessions[bool(statement.session), statement.session or statement.id]
        about_from, about_until = statement.about or (statement.said_at, statement.said_at)
        return (
            session << 32 | statement.position,
            self.speakers[statement.speaker],
            self.domains[statement.domain],
            length,
            statement.order,
            statement.said_at.timestamp(),
            about_from.timestamp(),
            about_until.timestamp(),
            *STATEMENT_CUES.found(statement.text).values(),
        )

    def _add_memories(self, statement: Statement, citing: list[Fact], first_row: int) -> list[tuple[float, ...]]:
        memories: list[Fact | Statement] = [
            fact
            for fact in citing
            if fact.evidence[0].statement_id == statement.id and fact.status in ("active", "superseded")
        ]
        if statement.note and statement.status in ("active", "superseded"):
            memories.append(statement)
        rows = self.memories_of[statement.id] = list(range(first_row, first_row + len(memories)))
        discloses = frozenset([statement.domain, *(fact.domain for fact in citing)])
        return [self._add_memory(*each, statement, discloses) for each in zip(rows, memories, strict=True)]

    def _add_memory(
        self, row: int, memory: Fact | Statement, statement: Statement, discloses: frozenset[str]
    ) -> tuple[float, ...]:
        self._memory_rows[memory.id], self.records[row] = row, memory
        if isinstance(memory, Fact):
            kind, slot, subject, start, end = "fact", memory.slot, memory.subject, memory.valid_from, memory.valid_until
            self.keys.add(row, set(terms(memory.value)))
        else:
            kind, slot, subject, start, end = "note", None, memory.speaker, memory.said_at, None
        kind = "inference" if memory.source == "inferred" else kind
        return (
            True,
            memory.status == "superseded",
            self.statement_rows[statement.id],
            self.labels[
                Label(
                    kind, slot, subject, subject in ("user", statement.speaker), memory.domain, memory.tags, discloses
                )
            ],
            start.timestamp(),
            start.timestamp() if memory.status == "superseded" and not end else _seconds_or_never(end),
            (memory.used_at or memory.stored_at).timestamp(),
            _seconds_or_never(statement.expires_at if statement.passing else None),
        )


def _content(s: Statement) -> tuple[object, ...]:
    said = s.text, s.numbers, s.speaker, s.session, s.position, s.said_at, s.about
    return *said, s.domain, s.vectors, s.domain_vectors


def _seconds_or_never(time: datetime | None) -> float:
    return time.timestamp() if time else inf
