"""Puts, compares, fetches and deletes entities."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.clock import in_utc
from memory.engine import Engine
from memory.entities.records import Anchor, StoredEntity
from memory.entities.schema import entity_index
from memory.entities.summary import Summary
from memory.entities.types import Types, plain_status
from memory.entities.views import Shelf
from memory.errors import ForbiddenError, InvalidError, NotFoundError
from memory.privacy.masking import mask
from memory.records import new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.writing.notes import stricter
from mnemoray.wire.entities import (
    CompareEntities,
    Entity,
    EntityName,
    EntityVersion,
    EntityVersions,
    NewEntity,
    OneEntity,
    PutEntities,
    state_hash,
)

_UTC = ZoneInfo("UTC")


def put_entities(engine: Engine, caller: Caller, request: PutEntities) -> EntityVersions:
    """A request that changes nothing writes nothing, so the user's warm context stays warm."""
    caller.require("write")
    types, now = engine.policies.of(caller.tenant).entity_types, engine.clock()
    with engine.users.read(engine.users.find(caller, request.user_id)) as snapshot:
        zone = snapshot.zone()
    drafts = [draft(new, types, now, zone, f"entities.{index}.") for index, new in enumerate(request.entities)]
    user = engine.users.ensure(caller, request.user_id)
    with engine.users.read(user) as snapshot:
        versions, changed = _plan(snapshot, caller, request.entities, drafts)
    if changed:
        with engine.users.change(user, caller.cause("entity")) as change:
            versions, changed = _plan(change.snapshot, caller, request.entities, drafts)
            save(engine, user, change, changed)
    return EntityVersions(entities=versions)


def compare_entities(engine: Engine, caller: Caller, request: CompareEntities) -> EntityVersions:
    caller.require("read")
    versions = []
    with engine.users.read(engine.users.find(caller, request.user_id)) as snapshot:
        for asked in request.entities:
            held = entity.state_hash if (entity := _visible(snapshot, caller, asked)) else None
            versions.append(
                EntityVersion(type=asked.type, id=asked.id, state_hash=held, changed=held != asked.state_hash)
            )
    return EntityVersions(entities=versions)


def get_entity(engine: Engine, caller: Caller, request: OneEntity) -> Entity:
    caller.require("read")
    with engine.users.read(engine.users.find(caller, request.user_id)) as snapshot:
        return present_entity(snapshot, _required(snapshot, caller, request))


def delete_entity(engine: Engine, caller: Caller, request: OneEntity) -> None:
    caller.require("write")
    if (user := engine.users.find(caller, request.user_id)) is None:
        raise NotFoundError("The user has no such entity.")
    with engine.users.change(user, caller.cause("delete")) as change:
        remove(change, _required(change.snapshot, caller, request))


def draft(new: NewEntity, types: Types, now: datetime, zone: ZoneInfo = _UTC, field: str = "") -> StoredEntity:
    """The entity as it would be stored if it were new. Masking is slow, so this runs outside the transaction."""
    if new.type not in types:
        raise InvalidError(f"{field}type: must be one of {', '.join(types)}; or add yours with PUT /v1/entity-types.")
    kind = types[new.type]
    summary = Summary(new.state, kind)
    status = next((value for name in kind.status if isinstance(value := summary.fields.get(name), str | int)), None)
    return StoredEntity(
        id=new_id(),
        type=new.type,
        key=new.id,
        aliases=tuple(dict.fromkeys(mask(alias).text for alias in new.aliases or ())),
        names=summary.texts(kind.names),
        contents=summary.texts(kind.contents),
        summary=summary.fields,
        partial=summary.partial,
        state_hash=state_hash(new.state),
        status=None if status is None else plain_status(status),
        domain=stricter(new.domain or kind.domain, kind.domain),
        updated_at=min(now, in_utc(new.updated_at, zone)) if new.updated_at else now,
    )


def merged(old: StoredEntity | None, new: NewEntity, drafted: StoredEntity) -> StoredEntity:
    """What the request leaves out stays as it was."""
    if old is None:
        return drafted
    return replace(
        drafted,
        id=old.id,
        order=old.order,
        aliases=old.aliases if new.aliases is None else drafted.aliases,
        domain=drafted.domain if new.domain else stricter(old.domain, drafted.domain),
        updated_at=old.updated_at
        if drafted.state_hash == old.state_hash and not new.updated_at
        else drafted.updated_at,
        origin=drafted.origin or old.origin,
    )


def save(engine: Engine, user: User, change: Transaction, entities: Iterable[StoredEntity]) -> None:
    """Each entity at most once."""
    rows, replaced = [], []
    for entity in entities:
        is_known = entity.id in change.snapshot.records
        change.put(entity, "updated" if is_known else "created")
        change.announce(
            "entity.updated" if is_known else "entity.created", entity_type=entity.type, entity_id=entity.key
        )
        for anchor in change.snapshot.dependents(entity.id):
            if isinstance(anchor, Anchor) and (domain := stricter(anchor.domain, entity.domain)) != anchor.domain:
                change.update(anchor, "filed", domain=domain)
        replaced += [entity.id] if is_known else []
        hashed = {name: facet(engine, user.tenant, getattr(entity, name)) for name in ("type", "status", "domain")}
        rows.append(hashed | {"record_id": entity.id, "updated_at": entity.updated_at})
    if replaced:
        change.connection.execute(entity_index.delete().where(entity_index.c.record_id.in_(replaced)))
    if rows:
        change.connection.execute(entity_index.insert().values(tenant=user.tenant, owner=user.epoch), rows)


def remove(change: Transaction, entity: StoredEntity) -> None:
    """Its anchors go with it."""
    for record in (*change.snapshot.dependents(entity.id), entity):
        change.remove(record)
    change.announce("entity.deleted", entity_type=entity.type, entity_id=entity.key)
    change.connection.execute(entity_index.delete().where(entity_index.c.record_id == entity.id))


def facet(engine: Engine, tenant: str, value: str | None) -> str | None:
    return None if value is None else engine.keyring.root.digest("entity facet", tenant, value)


def present_entity(snapshot: Snapshot, entity: StoredEntity) -> Entity:
    same = ("type", "aliases", "partial", "state_hash", "status", "domain", "updated_at")
    fields = {name: getattr(entity, name) for name in same}
    return Entity(id=entity.key, user_id=snapshot.profile.user_id, state=entity.summary, **fields)


def _plan(
    snapshot: Snapshot, caller: Caller, given: Sequence[NewEntity], drafts: Sequence[StoredEntity]
) -> tuple[list[EntityVersion], list[StoredEntity]]:
    shelf, versions, changed = snapshot.view(Shelf), [], dict[tuple[str, str], StoredEntity]()
    for new, drafted in zip(given, drafts, strict=True):
        old = changed.get((new.type, new.id)) or shelf.get(new.type, new.id)
        entity = merged(old, new, drafted)
        if not caller.sees(entity.domain) or (old and not caller.sees(old.domain)):
            raise ForbiddenError("This key is confined to other domains.")
        if old and new.updated_at and drafted.updated_at < old.updated_at:
            entity = old
        if entity != old:
            changed[new.type, new.id] = entity
        differs = old is None or old.state_hash != entity.state_hash
        versions.append(EntityVersion(type=new.type, id=new.id, state_hash=entity.state_hash, changed=differs))
    return versions, list(changed.values())


def _visible(snapshot: Snapshot, caller: Caller, name: EntityName) -> StoredEntity | None:
    entity = snapshot.view(Shelf).get(name.type, name.id)
    return entity if entity and caller.sees(entity.domain) else None


def _required(snapshot: Snapshot, caller: Caller, name: EntityName) -> StoredEntity:
    if (entity := _visible(snapshot, caller, name)) is None:
        raise NotFoundError("The user has no such entity.")
    return entity
