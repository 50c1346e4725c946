"""API keys and tenants."""

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.access.keys import require_operator
from memory.engine import Engine
from mnemoray.wire.keys import CreateKey, CreateTenant, Keys, NewKey, Tenants

router = new_router("keys")


@router.post("/keys", status_code=201)
def create_key(engine: Engine, caller: Caller, body: CreateKey) -> NewKey:
    """A key of the caller's tenant. Its secret is shown this once."""
    return engine.keys.create(caller, body)


@router.get("/keys")
def list_keys(engine: Engine, caller: Caller) -> Keys:
    return Keys(keys=engine.keys.of_tenant(caller))


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(engine: Engine, caller: Caller, key_id: str) -> None:
    """Every replica refuses the key within a second."""
    engine.keys.revoke(caller, key_id)


@router.post("/tenants", status_code=201)
def create_tenant(engine: Engine, caller: Caller, body: CreateTenant) -> NewKey:
    """Returns the new tenant's first admin key. For admins of the `default` tenant."""
    return engine.keys.create_tenant(caller, body.name)


@router.get("/tenants")
def list_tenants(engine: Engine, caller: Caller) -> Tenants:
    require_operator(caller)
    return Tenants(tenants=engine.keys.tenants())
