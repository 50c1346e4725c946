"""What an operator may ask of a tenant's index in Milvus."""

from sqlalchemy import case, func, select

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError
from memory.stores.schema import users
from memory.vectors.feeding import start_over
from memory.vectors.schema import vector_feeds as feeds
from mnemoray.wire.vectors import VectorIndex


def vector_index(engine: Engine, caller: Caller) -> VectorIndex:
    _require_whole_tenant(caller)
    counts = select(func.count(), func.count(case((users.c.revision > feeds.c.shown, 1)))).where(
        feeds.c.tenant == caller.tenant, users.c.epoch == feeds.c.epoch, users.c.ended_at.is_(None)
    )
    indexed, behind = engine.database.rows(counts)[0]
    settings = engine.settings
    return VectorIndex(
        enabled=bool(settings.milvus_uri), min_memories=settings.milvus_min_memories, users=indexed, behind=behind
    )


def rebuild(engine: Engine, caller: Caller) -> VectorIndex:
    """Sets the tenant's feeds back to their start. The Keeper does the rest, and meanwhile searches are exact."""
    _require_whole_tenant(caller)
    if not engine.settings.milvus_uri:
        raise ConflictError("There is no Milvus to rebuild; set MNEMORAY_MILVUS_URI.")
    start_over(engine, feeds.c.tenant == caller.tenant)
    return vector_index(engine, caller)


def _require_whole_tenant(caller: Caller) -> None:
    caller.require("admin")
    caller.require_every_user("The vector index")
