"""One user's records, decrypted, at one revision."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol, TypeVar, cast

from memory.records import Fact, Record, Statement


class View(Protocol):
    """Something derived from a snapshot, such as an index. It is built empty and then told what changed."""

    def update(self, snapshot: "Snapshot", changed: Collection[str]) -> None:
        """`changed` holds the ids that were added, replaced or removed since the last call, in that order of time."""


R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=View)


class Snapshot:
    """Hold `lock` to read or change it."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.lock = threading.RLock()
        self.revision = 0
        self.sealed_bytes = 0
        self.records: dict[str, Record] = {}
        self._by_type: dict[type, dict[str, Any]] = defaultdict(dict)
        self._citing: dict[str, list[str]] = {}
        self._views: dict[type, tuple[View, dict[str, None]]] = {}
        self.apply({record.id: record for record in records})

    def of(self, kind: type[R]) -> Mapping[str, R]:
        return self._by_type[kind]

    @property
    def statements(self) -> Mapping[str, Statement]:
        return self._by_type[Statement]

    @property
    def facts(self) -> Mapping[str, Fact]:
        return self._by_type[Fact]

    def citing(self, statement_id: str) -> list[Fact]:
        """The facts that have this statement as evidence."""
        return [self.facts[fact_id] for fact_id in self._citing.get(statement_id, ())]

    def view(self, kind: type[V]) -> V:
        """The snapshot's one view of this type, up to date. It costs nothing until it is asked for."""
        view, changed = self._views.pop(kind, None) or (kind(), dict.fromkeys(self.records))
        if changed:
            view.update(self, changed)  # If this raises, the view is dropped and built anew next time.
        self._views[kind] = view, {}
        return cast(V, view)

    def apply(self, changes: Mapping[str, Record | None]) -> None:
        """Add or replace each record; None removes it."""
        for record_id, record in changes.items():
            old = self.records.get(record_id)
            if isinstance(old, Fact):
                for statement_id in {evidence.statement_id for evidence in old.evidence}:
                    self._citing[statement_id].remove(record_id)
            if isinstance(record, Fact):
                for statement_id in {evidence.statement_id for evidence in record.evidence}:
                    self._citing.setdefault(statement_id, []).append(record_id)
            if record is not None:
                self.records[record_id] = self._by_type[type(record)][record_id] = record
            elif old is not None:
                del self.records[record_id], self._by_type[type(old)][record_id]
        for _, changed in self._views.values():
            changed.update(dict.fromkeys(changes))
