"""The part of an index that one search may see."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np

from memory.recall.index import Index, Label
from memory.recall.request import Search
from memory.recall.tables import Floats, Mask, Rows
from memory.records import Fact, Statement
from mnemoray.wire.recall import Filters

_FEW = 20


class Pool:
    """The readable statements, session by session in the order of their turns. A `place` is an offset in that order.

    Every signal and statistic is worked out from the pool alone, so what is hidden cannot move a score.
    """

    def __init__(self, index: Index, search: Search) -> None:
        self.index = index
        memories = index.memories.values
        self._labels = memories["label"].astype(np.intp)
        self.readable: Mask = memories["live"] & (memories["gone_at"] > search.now.timestamp())
        """By memory row, as are `current`, `wanted` and `memory_places`."""
        self.current: Mask = memories["valid_until"] > (search.as_of or search.now).timestamp()
        if (domains := search.domains) is not None:
            self.readable &= self.labelled(lambda label: label.discloses <= domains)
        if search.withheld:
            self.readable &= self.labelled(lambda label: label.slot not in search.withheld)
        if search.as_of:
            self.readable &= memories["valid_from"] <= search.as_of.timestamp()
        else:
            self.current &= ~memories["superseded"]
        self.wanted: Mask = self.readable & self._matching(search.filters)

        statements = index.statements.values
        present = np.zeros(len(statements), bool)
        present[memories["statement"][self.readable]] = True
        rows = np.flatnonzero(present)
        self.rows: Rows = rows[np.argsort(statements["turn"][rows], kind="stable")]
        """By place, its statement row."""
        self.size = len(rows)
        self.many = self.size / (self.size + _FEW)
        """From 0 to 1: how far statistics of the pool can be trusted."""
        self.places: Rows = np.full(len(statements), -1)
        """By statement row; -1 outside the pool."""
        self.places[self.rows] = np.arange(self.size)
        self.memory_places: Rows = self.places[memories["statement"]]
        self._reach: dict[int, Floats] = {}

    def column(self, name: str) -> np.ndarray:
        return self.index.statements.values[name][self.rows]

    def statement(self, place: int) -> Statement:
        return self.index.by_row[self.rows[place]]

    def record(self, row: int) -> Fact | Statement:
        return self.index.records[row]

    def memories_at(self, place: int) -> list[int]:
        return self.index.memories_of[self.statement(place).id]

    def labelled(self, test: Callable[[Label], bool]) -> Mask:
        """By memory row, whether its label passes."""
        return np.fromiter(map(test, self.index.labels), bool)[self._labels]

    def in_slots(self, slots: Collection[str]) -> Mask:
        return self.labelled(lambda label: label.slot in slots)

    def places_of(self, memories: Mask | Rows) -> Rows:
        return self.memory_places[memories][self.readable[memories]]

    def rows_at(self, places: Rows) -> Mask:
        """By statement row, whether it is at one of these places."""
        chosen = np.zeros(len(self.places), bool)
        chosen[self.rows[places]] = True
        return chosen

    def highest(self, by_memory: np.ndarray) -> Floats:
        """For each place, the highest value among its memories; at least 0."""
        rows = np.flatnonzero(self.readable & (by_memory > 0))
        best = np.zeros(self.size)
        np.maximum.at(best, self.memory_places[rows], by_memory[rows].astype(float))
        return best

    def holding(self, term: str, *also: Rows) -> Rows:
        """The places whose text, or one of whose facts, has the term, together with those in `also`."""
        places = self.places[self.index.words.rows(term)]
        places, keyed = places[places >= 0], self.index.keys.rows(term)
        if not (len(keyed) or also):
            return places
        held = np.zeros(self.size, bool)
        held[np.concatenate([places, self.places_of(keyed), *also])] = True
        return np.flatnonzero(held)

    def reach(self, steps: int) -> Floats:
        """For each place, how close it is to the one that many on: 0 across sessions, less over turns not kept."""
        if steps not in self._reach:
            turns, places = self.column("turn"), np.arange(self.size)
            others = (places + steps) % self.size
            same = (others == places + steps) & (self.sessions[others] == self.sessions)
            # An assistant's replies take every other turn.
            self._reach[steps] = same * np.minimum(2 * abs(steps) / np.maximum(abs(turns[others] - turns), 1), 1)
        return self._reach[steps]

    def shifted(self, values: Floats, steps: int) -> Floats:
        """For each place, the value that many places on, as far as it is in reach."""
        return np.roll(values, -steps) * self.reach(steps)

    @cached_property
    def sessions(self) -> Rows:
        """By place, its session, numbered from 0."""
        return np.cumsum(np.diff(self.column("turn") >> 32, prepend=-1) != 0) - 1

    @cached_property
    def answers(self) -> Floats:
        """By place, whether the turn before it asked something."""
        return self.shifted(self.column("asks"), -1)

    @cached_property
    def lengths(self) -> Floats:
        """By place, its number of terms over the mean number."""
        lengths = self.column("length").astype(float)
        return lengths / max(lengths.mean(), 1)

    @cached_property
    def order(self) -> Rows:
        return self.column("order")

    def _matching(self, filters: Filters) -> Mask:
        asked = filters.kind, filters.slot, filters.subject, filters.domain, filters.tag

        def passes(label: Label) -> bool:
            held: list[Sequence[object]] = [[label.kind], [label.slot], [label.subject], [label.domain], label.tags]
            return all(want is None or any(one in want for one in have) for want, have in zip(asked, held, strict=True))

        matching = (
            self.labelled(passes) if any(want is not None for want in asked) else np.ones(len(self._labels), bool)
        )
        if filters.since or filters.until:
            said_at = self.index.statements.values["said_at"][self.index.memories.values["statement"]]
            matching &= said_at >= (filters.since.timestamp() if filters.since else -np.inf)
            matching &= said_at < (filters.until.timestamp() if filters.until else np.inf)
        return matching
