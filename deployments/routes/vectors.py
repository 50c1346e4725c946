"""The index that Milvus keeps of very large users."""

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.vectors import rebuilding
from mnemoray.wire.vectors import VectorIndex

router = new_router("vectors")


@router.get("/vectors")
def get_vector_index(engine: Engine, caller: Caller) -> VectorIndex:
    return rebuilding.vector_index(engine, caller)


@router.post("/vectors/rebuild", status_code=202)
def rebuild_vector_index(engine: Engine, caller: Caller) -> VectorIndex:
    """Sends the tenant's vectors from SQL to Milvus again. The request is durable, and reads go on meanwhile."""
    return rebuilding.rebuild(engine, caller)
