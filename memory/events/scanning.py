"""The built-in consumer: a second look at what was stored, for identity numbers that masking let through."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from sqlalchemy import select

from memory.change import Cause
from memory.engine import Engine
from memory.errors import ErasingError
from memory.privacy.masking import mask
from memory.records import Fact, Record, Statement
from memory.stores.database import AnyRow
from memory.stores.rows import User, record_decoder
from memory.stores.schema import records

FINDING = "privacy.unmasked_number"


def scan(engine: Engine, events: Iterable[AnyRow]) -> None:
    """A finding is audited and announced. The memory is left for a person to edit or delete."""
    by_owner = defaultdict(list)
    for row in events:
        if row.type in ("memory.created", "memory.updated"):
            by_owner[row.owner].append(row)
    for owner, rows in by_owner.items():
        with suppress(ErasingError, InvalidTag):  # One damaged row must not stop everyone's events.
            if (user := engine.users.at_epoch(owner)) and (found := list(_exposed(engine, user, rows))):
                _flag(engine, user, found)


def _flag(engine: Engine, user: User, memory_ids: list[str]) -> None:
    with engine.users.change(user, Cause("system", "number scan")) as change:
        for memory_id in memory_ids:
            change.log(memory_id, "flagged")
            change.announce(FINDING, memory_id=memory_id)


def _exposed(engine: Engine, user: User, events: list[AnyRow]) -> Iterator[str]:
    memories = _load(engine, user, {user.open(row.sealed, "event", dict)["memory_id"] for row in events})
    cited = _load(engine, user, {cited_id for memory in memories.values() for cited_id in memory.cites()})
    for memory in memories.values():
        sources = (memory, *filter(None, map(cited.get, memory.cites())))
        if any(mask(text).numbers for source in sources for text in _words(source)):
            yield memory.id


def _load(engine: Engine, user: User, ids: set[str]) -> dict[str, Record]:
    """Row by row, so that the Keeper does not hold the snapshot of everyone who writes."""
    query = select(records.c.id, records.c.owner, records.c.sealed).where(records.c.id.in_(ids))
    rows = (row for row in (engine.database.rows(query) if ids else ()) if row.sealed and row.owner == user.epoch)
    return {row.id: record_decoder().decode(user.sealer.open(row.sealed, row.id)) for row in rows}


def _words(record: Record) -> list[str]:
    if isinstance(record, Statement):
        return [record.text, *record.tags, *record.details.values()]
    return [record.value, *record.tags, *record.details.values()] if isinstance(record, Fact) else []
