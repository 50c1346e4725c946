"""A tenant's rules, slots and business endpoint."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.transport.links import check_url
from mnemoray.wire.policy import BusinessEndpoint, PolicyDocument, PutBusinessEndpoint, PutPolicy

router = new_router("policy")
Version = Annotated[int | None, Query(ge=0, lt=2**31, description="The latest by default.")]


@router.get("/rules")
def get_rules(engine: Engine, caller: Caller, version: Version = None) -> PolicyDocument:
    caller.require("admin")
    return engine.policies.document(caller.tenant, "rules", version)


@router.put("/rules")
def put_rules(engine: Engine, caller: Caller, body: PutPolicy) -> PolicyDocument:
    """Replaces the rules, on every replica within 5 s. A bad set is refused and the old one stays."""
    return engine.policies.upload(caller, "rules", body.document)


@router.get("/slots")
def get_slots(engine: Engine, caller: Caller, version: Version = None) -> PolicyDocument:
    """The tenant's additions and changes to the default slots."""
    caller.require("admin")
    return engine.policies.document(caller.tenant, "slots", version)


@router.put("/slots")
def put_slots(engine: Engine, caller: Caller, body: PutPolicy) -> PolicyDocument:
    return engine.policies.upload(caller, "slots", body.document)


@router.get("/business-endpoint")
def get_business_endpoint(engine: Engine, caller: Caller) -> BusinessEndpoint:
    caller.require("admin")
    endpoint = engine.policies.of(caller.tenant).business
    return BusinessEndpoint(url=endpoint.url and str(endpoint.url), signed=bool(endpoint.secret))


@router.put("/business-endpoint")
def put_business_endpoint(engine: Engine, caller: Caller, body: PutBusinessEndpoint) -> BusinessEndpoint:
    """Where operations on orders and refunds are sent to be allowed or refused."""
    caller.require("admin")
    check_url(engine.settings, "This endpoint", str(body.url or ""))
    engine.policies.store(caller, "business", body.model_dump_json())
    return get_business_endpoint(engine, caller)
