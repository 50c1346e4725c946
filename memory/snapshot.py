"""One user's records, decrypted, at one revision."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol, TypeVar, cast
from zoneinfo import ZoneInfo

from memory.records import Fact, Profile, Record, Statement


class View(Protocol):
    """Something derived from a snapshot, such as an index. It is built empty and then told what changed."""

    def update(self, snapshot: "Snapshot", changed: Collection[str]) -> None:
        """`changed` holds the ids that were added, replaced or removed since the last call, in that order of time."""


_NOBODY = Profile(id="", user_id="")

R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=View)


class Snapshot:
    """Hold `lock` to read it, and change it only through `apply`."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.lock = threading.RLock()
        self.revision = 0
        self.sealed_bytes = 0
        self.records: dict[str, Record] = {}
        self._by_type: dict[type, dict[str, Any]] = defaultdict(dict)
        self._citing: dict[str, list[str]] = {}
        self._views: dict[type, tuple[View, dict[str, None]]] = {}
        self.apply({record.id: record for record in records})

    def of(self, kind: type[R]) -> dict[str, R]:
        return self._by_type[kind]

    @property
    def statements(self) -> dict[str, Statement]:
        return self._by_type[Statement]

    @property
    def facts(self) -> dict[str, Fact]:
        return self._by_type[Fact]

    @property
    def profile(self) -> Profile:
        return next(iter(self._by_type[Profile].values()), _NOBODY)

    def zone(self, asked: str | None = None) -> ZoneInfo:
        return ZoneInfo(asked or self.profile.timezone)

    def statement_of(self, record: Fact | Statement) -> Statement:
        return self.statements[record.evidence[0].statement_id] if isinstance(record, Fact) else record

    def dependents(self, record_id: str) -> list[Record]:
        return [self.records[citing_id] for citing_id in self._citing.get(record_id, ())]

    def citing(self, statement_id: str) -> list[Fact]:
        """The facts that have this statement as evidence."""
        return [record for record in self.dependents(statement_id) if isinstance(record, Fact)]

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
            if old is not None:
                for cited_id in old.cites():
                    self._citing[cited_id].remove(record_id)
                if type(record) is not type(old):
                    del self.records[record_id], self._by_type[type(old)][record_id]
            if record is not None:
                for cited_id in record.cites():
                    self._citing.setdefault(cited_id, []).append(record_id)
                self.records[record_id] = self._by_type[type(record)][record_id] = record
        for _, changed in self._views.values():
            changed.update(dict.fromkeys(changes))
