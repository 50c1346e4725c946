"""Takes an erased user's vectors out of Milvus."""

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.vectors.milvus import Milvus


def erase_vectors(engine: Engine, epoch: str) -> bool:
    """True once none are left, or if Milvus is not set. False while it is down: call again."""
    if not engine.settings.milvus_uri:
        return True
    milvus = engine.part(Milvus)
    try:
        if milvus.count(epoch) == 0:
            return True
        milvus.remove(epoch)
        return milvus.count(epoch) == 0
    except UnavailableError:
        return False
