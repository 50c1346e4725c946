from datetime import UTC, datetime
from itertools import count
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from memory.recall.search import Search, search
from memory.records import Evidence, Fact, Statement
from memory.snapshot import Snapshot


class Person:
    """One user's snapshot, filled by hand so that ranking is tested apart from the write path."""

    now = datetime(2026, 6, 15, 12, tzinfo=UTC)

    def __init__(self, encoder):
        self.encoder, self.snapshot, self._orders = encoder, Snapshot(), count(1)

    def says(self, text, **fields):
        usual = {"said_at": self.now, "stored_at": self.now, "vectors": self.encoder.encode([text])[0].vectors}
        return self._add(Statement, text=text, **usual | fields)

    def states(self, text, slot, value, domain="general", **fields):
        said_at = fields.setdefault("valid_from", self.now)
        statement = self.says(text, note=False, domain=domain, said_at=said_at)
        return self.adds_fact(statement, slot, value, domain=domain, **fields)

    def adds_fact(self, statement, slot, value, **fields):
        start = statement.text.index(value)
        evidence = (Evidence(statement.id, start, start + len(value), statement.said_at),)
        usual = {"valid_from": statement.said_at, "stored_at": self.now}
        return self._add(Fact, slot=slot, value=value, evidence=evidence, **usual | fields)

    def ends(self, fact, by):
        until = by.valid_from if isinstance(by, Fact) else by.said_at
        return self.changes(fact, status="superseded", ended_by=by.id, valid_until=until)

    def changes(self, record, **fields):
        self.snapshot.apply({record.id: (changed := replace(record, **fields))})
        return changed

    def hits(self, text, **options):
        usual = {"encoding": self.encoder.encode([text])[0], "now": self.now, "zone": ZoneInfo("UTC")}
        return search(self.snapshot, Search(text, **usual | options))

    def recalls(self, text, **options):
        return [hit.record for hit in self.hits(text, **options)]

    def _add(self, kind, **fields):
        order = next(self._orders)
        self.snapshot.apply({f"r{order}": (record := kind(id=f"r{order}", order=order, **fields))})
        return record


@pytest.fixture
def ana(encoder):
    return Person(encoder)
