"""Carries a visitor's entities, anchors and relations over to the user who signed in."""

from msgspec.structs import replace

from memory.engine import Engine
from memory.entities.records import Anchor, StoredEntity, StoredRelation
from memory.entities.store import save
from memory.entities.views import Shelf
from memory.identity.replay import Replay
from memory.records import new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.writing.notes import stricter


def carry_things(engine: Engine, change: Transaction, user: User, source: Snapshot, replay: Replay) -> None:
    ids = replay.ids | _carry_entities(engine, change, user, source)
    known = {_thing(anchor) for anchor in change.snapshot.of(Anchor).values() if anchor.status == "active"}
    for anchor in source.of(Anchor).values():
        cited = {"entity_id": ids.get(anchor.entity_id or ""), "statement_id": ids.get(anchor.statement_id or "")}
        copy = replace(anchor, id=new_id(), order=0, **cited)
        if _thing(copy) not in known:
            entity = change.snapshot.of(StoredEntity).get(copy.entity_id or "")
            change.put(replace(copy, domain=stricter(copy.domain, (entity or copy).domain)), "created")
    edges = {(edge.of, edge.role, edge.to) for edge in change.snapshot.of(StoredRelation).values()}
    for edge in source.of(StoredRelation).values():
        of, to = replay.people.get(edge.of, edge.of), replay.people.get(edge.to, edge.to)
        if (of, edge.role, to) not in edges:
            change.put(replace(edge, id=new_id(), order=0, of=of, to=to), "created")


def _carry_entities(engine: Engine, change: Transaction, user: User, source: Snapshot) -> dict[str, str]:
    """Of two states of one entity the later stands, with the aliases of both. Returns each one's new id."""
    shelf, carried = change.snapshot.view(Shelf), {}
    for theirs in source.of(StoredEntity).values():
        ours = shelf.get(theirs.type, theirs.key) or replace(theirs, id=new_id(), order=0, origin=None)
        carried[theirs.id] = replace(
            theirs if theirs.updated_at > ours.updated_at else ours,
            id=ours.id,
            order=ours.order,
            origin=ours.origin,
            aliases=tuple(dict.fromkeys(ours.aliases + theirs.aliases)),
            domain=stricter(ours.domain, theirs.domain),
        )
    save(
        engine,
        user,
        change,
        [entity for entity in carried.values() if entity != change.snapshot.records.get(entity.id)],
    )
    return {old_id: entity.id for old_id, entity in carried.items()}


def _thing(anchor: Anchor) -> object:
    return anchor.entity_id or (anchor.phrase, anchor.about)
