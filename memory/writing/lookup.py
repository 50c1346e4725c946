"""The indexes that a write consults, so that its cost does not grow with the user's memories."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from datetime import datetime
from typing import Any

from memory.language.lexicon import fold
from memory.language.values import words
from memory.records import Denial, Fact, Record, Statement
from memory.snapshot import Snapshot


class Lookup:
    """A snapshot view of records under the keys that `keys` gives each."""

    def __init__(self) -> None:
        self._under: dict[Hashable, dict[str, Any]] = defaultdict(dict)
        self._keys: dict[str, tuple[Hashable, ...]] = {}

    def keys(self, record: Record) -> Iterator[Hashable]:
        raise NotImplementedError

    def under(self, key: Hashable) -> list[Any]:
        return list(self._under[key].values()) if key in self._under else []

    def update(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        for record_id in changed:
            for key in self._keys.pop(record_id, ()):
                self._under[key].pop(record_id, None)
            if (record := snapshot.records.get(record_id)) and (keys := tuple(self.keys(record))):
                self._keys[record_id] = keys
                for key in keys:
                    self._under[key][record_id] = record


class Claims(Lookup):
    """Facts and denials, whatever their status."""

    def __init__(self) -> None:
        super().__init__()
        self._past_until: dict[Hashable, datetime] = {}
        """For each slot, a time that none of its ended facts reaches beyond."""

    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, Fact):
            yield from (("about", record.subject), _place(record), (_place(record), words(record.value)))
            if record.ended_at is None:
                yield "open", _place(record)
            else:
                reach = max(record.ended_at, record.since, record.valid_from)
                self._past_until[_place(record)] = max(reach, self._past_until.get(_place(record), reach))
            if record.slot == "name":
                yield "names"
        elif isinstance(record, Statement):
            yield from (("denied", _place(denial)) for denial in record.denies)

    def about(self, subject: str) -> list[Fact]:
        return self.under(("about", subject))

    def names(self) -> list[Fact]:
        return self.under("names")

    def in_slot(self, subject: str, subject_id: str | None, slot: str) -> list[Fact]:
        return self.under((subject, subject_id, slot))

    def at_or_after(self, fact: Fact) -> list[Fact]:
        """The facts in its slot that may bear on it: only those not ended, if it is later than all the others."""
        place, start = _place(fact), min(fact.since, fact.valid_from)
        return self.under(("open", place) if self._past_until.get(place, start) <= start else place)

    def with_value(self, fact: Fact, slot: str) -> list[Fact]:
        return self.under(((fact.subject, fact.subject_id, slot), words(fact.value)))

    def denials(self, fact: Fact) -> list[tuple[Statement, Denial]]:
        statements: list[Statement] = self.under(("denied", _place(fact)))
        return [(s, denial) for s in statements for denial in s.denies if _place(denial) == _place(fact)]


class Quoting(Lookup):
    """The records that hold a turn of a transcript."""

    def keys(self, record: Record) -> Iterator[Hashable]:
        if getattr(record, "previous", None):
            yield "previous"


class Wordings(Lookup):
    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, Statement):
            yield hash(_wording(record))

    def like(self, statement: Statement) -> list[Statement]:
        """Those in the same words, from the same speaker."""
        wording = _wording(statement)
        return [other for other in self.under(hash(wording)) if _wording(other) == wording]


def _place(claim: Fact | Denial) -> tuple[str, str | None, str]:
    return claim.subject, claim.subject_id, claim.slot


def _wording(statement: Statement) -> tuple[str, str]:
    return statement.speaker, " ".join(fold(statement.text).split()).rstrip(".!。")
