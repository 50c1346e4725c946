"""A number that SQL and Milvus both hold. If either is restored, lost or replaced, the two differ."""

from memory.engine import Engine
from memory.stores.opening import install, installed
from memory.vectors.milvus import Milvus

_NAME = "milvus stamp"


def in_step(engine: Engine) -> bool:
    held = _in_milvus(engine)
    # A second reading that differs is another Keeper's advance.
    return str(held) in (installed(engine.database, _NAME) or "0").split() or held != _in_milvus(engine)


def advance(engine: Engine) -> None:
    """SQL accepts both numbers meanwhile, so a kill between the steps is not taken for a restore."""
    held = _in_milvus(engine)
    install(engine.database, _NAME, f"{held} {held + 1}")
    engine.part(Milvus).set_stamp(_key(engine), held + 1)
    install(engine.database, _NAME, str(held + 1))


def _in_milvus(engine: Engine) -> int:
    return engine.part(Milvus).stamp(_key(engine))


def _key(engine: Engine) -> str:
    """Installations may share a Milvus."""
    return engine.keyring.root.digest(_NAME)
