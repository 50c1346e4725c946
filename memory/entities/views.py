"""Indexes of a user's entities. A write updates only what it touched."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from memory.entities.records import StoredEntity
from memory.entities.words import MAKERS, SORTS, tokens, units
from memory.language.values import Words
from memory.records import Record
from memory.writing.lookup import Lookup


class Postings(Lookup):
    def posting(self, key: Hashable) -> dict[str, Any]:
        """Not a copy. The last changed comes last."""
        return self._under.get(key, {})


class Shelf(Postings):
    """Entities by id and by status."""

    def __init__(self) -> None:
        super().__init__()
        self.statuses: dict[str, set[str | None]] = defaultdict(set)

    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, StoredEntity):
            self.statuses[record.type].add(record.status)
            yield from (("id", record.type, record.key), ("status", record.type, record.status))

    def get(self, kind: str, key: str) -> StoredEntity | None:
        return next(iter(self.posting(("id", kind, key)).values()), None)

    def with_status(self, kind: str, status: str | None) -> list[StoredEntity]:
        return self.under(("status", kind, status))


class Name(NamedTuple):
    tokens: Words
    units: frozenset[str]
    concepts: frozenset[str]


class Names(Postings):
    """Entities by whole name, by unit of a name, and by the sort of thing that they are."""

    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, StoredEntity):
            found: set[Hashable] = {tokens(record.key), ("is", f":{record.type}")}
            for name in map(read_name, (*record.aliases, *record.names, *record.contents)):
                found.update(name.units, (("is", concept) for concept in name.concepts), [name.tokens])
            yield from found


@lru_cache(65_536)
def read_name(text: str) -> Name:
    said = tokens(text)
    concepts = SORTS.concepts(said) | MAKERS.concepts(said)
    return Name(said, frozenset(unit for unit, _ in units(said)), frozenset(concepts))


def concepts_of(entity: StoredEntity) -> set[str]:
    names = map(read_name, (*entity.aliases, *entity.names, *entity.contents))
    return {f":{entity.type}"}.union(*(name.concepts for name in names))
