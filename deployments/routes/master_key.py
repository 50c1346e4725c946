"""The master key. No route takes or shows a key, so an API key never leads to the key store."""

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.access.keys import require_operator
from memory.engine import Engine
from memory.keys import rotation
from mnemoray.wire.master_key import MasterKey

router = new_router("master key")


@router.get("/master-key")
def get_master_key(engine: Engine, caller: Caller) -> MasterKey:
    require_operator(caller)
    return rotation.describe(engine.keyring, engine.clock())


@router.post("/master-key/rotate")
def rotate_master_key(engine: Engine, caller: Caller) -> MasterKey:
    """Makes a new key in the data folder or the PKCS#11 token, and moves the store to it."""
    require_operator(caller)
    return rotation.rotate(engine.keyring, engine.clock())


@router.post("/master-key/retire")
def retire_master_keys(engine: Engine, caller: Caller) -> MasterKey:
    """Ends a rotation that `mnemoray master-key add` began. It is refused until the service has the new key."""
    require_operator(caller)
    return rotation.retire(engine.keyring, engine.clock())
