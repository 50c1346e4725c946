"""Which of a statement's memories stands for it, and what took the place of one that has ended."""

from memory.language.clauses import clauses
from memory.language.terms import terms
from memory.recall.pool import Pool
from memory.recall.query import Query
from memory.records import Fact


class Choice:
    def __init__(self, pool: Pool, query: Query) -> None:
        self._pool, self._query = pool, query
        self._weights = {term.text: term.weight for term in query.terms}

    def memory_at(self, place: int) -> tuple[int, bool]:
        """The row of its best-matching fact, else of its note, and whether that is no longer true."""
        rows = [row for row in self._pool.memories_at(place) if self._pool.wanted[row]]
        row = max(rows, key=self._fit) if len(rows) > 1 else rows[0]
        return row, not self._pool.current[row]

    def heir_of(self, row: int) -> int | None:
        """What is true now, at the end of the chain of replacements. A memory that cannot be read ends the chain."""
        pool, seen = self._pool, {row}
        while not pool.current[row]:
            record = pool.record(row)
            ender = record.ended_by if isinstance(record, Fact) else None
            rows = [row for row in pool.index.rows_of(ender or "") if pool.readable[row] and row not in seen]
            if not rows:
                return None
            row = rows[0]
            seen.add(row)
        return row if pool.wanted[row] else None

    def _fit(self, row: int) -> tuple[float, ...]:
        record, is_current = self._pool.record(row), self._pool.current[row]
        if not isinstance(record, Fact):
            return 0, 0, 0
        asked = self._query.slot_shares[row] + self._match(record.value) + (record.slot in self._query.related_slots)
        text, start = self._pool.statement(self._pool.memory_places[row]).text, record.evidence[0].start
        clause = self._match(next((text[first:end] for first, end in clauses(text) if start < end), text))
        # In "I live in Leeds, and I play the cello", the move from Leeds has no bearing on a question about the cello.
        if not (is_current or asked or clause) and self._match(text):
            return -1, 0, 0
        return asked + clause / 2, 1 + is_current, self._query.subjects[row]

    def _match(self, text: str) -> float:
        return sum(self._weights.get(term, 0.0) for term in dict.fromkeys(terms(text))) / self._query.total
