"""Checks an operation on business state against the stored entity, for tenants that have no endpoint."""

from memory.entities.records import StoredEntity
from memory.entities.types import Types, plain_status
from memory.entities.views import Shelf
from memory.records import Fact
from memory.snapshot import Snapshot


def operated_on(snapshot: Snapshot, claim: Fact, types: Types) -> StoredEntity | None:
    """The entity whose id the claim cites, of a type that knows the operation. A refund's own entity comes first."""
    if claim.subject_id is None or not snapshot.of(StoredEntity):
        return None
    knowing = sorted((name for name, kind in types.items() if claim.slot in kind.operations), key=claim.slot.__ne__)
    spellings = (claim.subject_id, claim.subject_id.upper(), claim.subject_id.lower())
    shelf = snapshot.view(Shelf)
    return next(filter(None, (shelf.get(name, key) for name in knowing for key in spellings)), None)


def is_refused(entity: StoredEntity, claim: Fact, types: Types) -> bool:
    bar = types[entity.type].operations[claim.slot].get(claim.value)
    if bar is None:
        return False
    held = next((entity.summary[name] for name in bar.fields if entity.summary.get(name) is not None), entity.status)
    return plain_status(held) in map(plain_status, bar.refused)
