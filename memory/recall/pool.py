"""The part of an index that one search may see."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from memory.recall.index import Index, Label
from memory.recall.request import Search
from memory.recall.tables import Floats, Mask, Rows
from mnemoray.wire.recall import Filters


class Pool:
    """The readable statements, session by session in the order of their turns. A `place` is an offset in that order.

    Every signal and statistic is worked out from the pool alone, so what is hidden cannot move a score.
    """

    def __init__(self, index: Index, search: Search) -> None:
        self.index = index
        memories = index.memories.values
        self.readable: Mask = memories["live"] & (memories["gone_at"] > search.now.timestamp())
        """By memory row."""
        if (domains := search.domains) is not None:
            self.readable &= self.labelled(lambda label: label.discloses <= domains)
        if search.as_of:
            self.readable &= memories["valid_from"] <= search.as_of.timestamp()
        self.wanted: Mask = self.readable & self._matching(search.filters)
        """By memory row: readable, and let through by the filters."""

        statements = index.statements.values
        present = np.zeros(len(statements), bool)
        present[memories["statement"][self.readable]] = True
        rows = np.flatnonzero(present)
        self.rows: Rows = rows[np.argsort(statements["turn"][rows], kind="stable")]
        self.size = len(rows)
        self.places: Rows = np.full(len(statements), -1)
        """By statement row; -1 outside the pool."""
        self.places[self.rows] = np.arange(self.size)
        self.memory_places: Rows = self.places[memories["statement"]]

    def column(self, name: str) -> np.ndarray:
        return self.index.statements.values[name][self.rows]

    def labelled(self, test: Callable[[Label], bool]) -> Mask:
        """By memory row, whether its label passes."""
        return np.fromiter(map(test, self.index.labels), bool)[self.index.memories.values["label"]]

    def places_of(self, memories: Mask | Rows) -> Rows:
        return self.memory_places[memories][self.readable[memories]]

    def holding(self, term: str) -> Rows:
        """The places whose text, or one of whose facts, has the term."""
        places = self.places[self.index.words.rows(term)]
        keyed = self.places_of(self.index.keys.rows(term))
        return np.union1d(places[places >= 0], keyed) if len(keyed) else places[places >= 0]

    def shifted(self, values: Floats, steps: int) -> Floats:
        """For each place, the value that many places later in its session, or 0."""
        moved = np.zeros_like(values)
        distance = abs(steps)
        same = self.sessions[distance:] == self.sessions[:-distance]
        if steps > 0:
            moved[:-distance] = values[distance:] * same
        else:
            moved[distance:] = values[:-distance] * same
        return moved

    @cached_property
    def sessions(self) -> Rows:
        """By place, its session, numbered from 0."""
        return np.cumsum(np.diff(self.column("turn") >> 32, prepend=-1) != 0) - 1

    @cached_property
    def session_starts(self) -> Rows:
        return np.flatnonzero(np.diff(self.sessions, prepend=-1))

    def _matching(self, filters: Filters) -> Mask:
        def passes(label: Label) -> bool:
            asked = filters.kind, filters.slot, filters.subject, filters.domain, filters.tag
            held = [label.kind], [label.slot], [label.subject], [label.domain], label.tags
            return all(want is None or any(one in want for one in have) for want, have in zip(asked, held, strict=True))

        matching = self.labelled(passes)
        if filters.since or filters.until:
            said_at = self.index.statements.values["said_at"][self.index.memories.values["statement"]]
            matching &= said_at >= (filters.since.timestamp() if filters.since else -np.inf)
            matching &= said_at < (filters.until.timestamp() if filters.until else np.inf)
        return matching
