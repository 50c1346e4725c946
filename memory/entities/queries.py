"""Lists entities by type, status and last update, for one user or for a whole tenant."""

from collections import defaultdict
from zoneinfo import ZoneInfo

from sqlalchemy import BigInteger, ColumnElement, or_, select, type_coerce

from memory.access.caller import Caller
from memory.clock import in_utc
from memory.engine import Engine
from memory.entities.records import StoredEntity
from memory.entities.schema import entity_index
from memory.entities.store import facet, present_entity
from memory.entities.types import plain_status
from mnemoray.wire.entities import Entity, EntityPage, ListEntities, SearchEntities

_INDEX = entity_index.c
_MICROSECONDS = type_coerce(_INDEX.updated_at, BigInteger)


def list_entities(engine: Engine, caller: Caller, request: ListEntities) -> EntityPage:
    caller.require("read")
    if (user := engine.users.find(caller, request.user_id)) is None:
        return EntityPage(entities=[])
    with engine.users.read(user) as snapshot:
        zone = snapshot.zone()
    return _page(engine, caller, request, _INDEX.owner == user.epoch, zone)


def search_entities(engine: Engine, caller: Caller, request: SearchEntities) -> EntityPage:
    caller.require("admin")
    caller.require("read")
    return _page(engine, caller, request, _INDEX.tenant == caller.tenant, ZoneInfo("UTC"))


def _page(
    engine: Engine, caller: Caller, request: SearchEntities, scope: ColumnElement[bool], zone: ZoneInfo
) -> EntityPage:
    """Last updated first."""
    query = select(_INDEX.owner, _INDEX.record_id, _MICROSECONDS.label("at")).where(scope)
    if request.type:
        query = query.where(_INDEX.type == facet(engine, caller.tenant, request.type))
    if request.status:
        query = query.where(_INDEX.status == facet(engine, caller.tenant, plain_status(request.status)))
    if caller.domains is not None:
        query = query.where(_INDEX.domain.in_([facet(engine, caller.tenant, domain) for domain in caller.domains]))
    if request.updated_since:
        query = query.where(_INDEX.updated_at >= in_utc(request.updated_since, zone))
    if request.updated_before:
        query = query.where(_INDEX.updated_at < in_utc(request.updated_before, zone))
    if request.cursor:
        at, last = request.cursor.split("_")
        query = query.where(int(at) >= _MICROSECONDS, or_(int(at) > _MICROSECONDS, _INDEX.record_id < last))
    rows = engine.database.rows(
        query.order_by(_INDEX.updated_at.desc(), _INDEX.record_id.desc()).limit(request.limit + 1)
    )
    page, by_owner, found = rows[: request.limit], defaultdict(list), dict[str, Entity]()
    for row in page:
        by_owner[row.owner].append(row.record_id)
    for owner, record_ids in by_owner.items():
        with engine.users.read(engine.users.at_epoch(owner)) as snapshot:
            held = filter(None, map(snapshot.of(StoredEntity).get, record_ids))
            found |= {entity.id: present_entity(snapshot, entity) for entity in held if caller.sees(entity.domain)}
    return EntityPage(
        entities=[found[row.record_id] for row in page if row.record_id in found],
        next_cursor=f"{page[-1].at}_{page[-1].record_id}" if len(rows) > request.limit else None,
    )
