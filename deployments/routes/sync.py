"""Change data capture, and reconciliation with the business system."""

from typing import Annotated, Any

from fastapi import Body

from deployments.routes.policy import Version
from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities import configuration
from memory.entities.sync import runs
from memory.entities.sync.capture import capture
from mnemoray.wire.policy import PolicyDocument, PutPolicy
from mnemoray.wire.sync import Captured, Reconciliation, Reconciliations

router = new_router("sync")


@router.post("/cdc")
def capture_changes(engine: Engine, caller: Caller, body: Annotated[Any, Body()] = None) -> Captured:
    """Takes one Debezium change event, a list of them, or `{"events": [...]}`, with or without schemas."""
    return capture(engine, caller, body)


@router.get("/cdc-mapping")
def get_cdc_mapping(engine: Engine, caller: Caller, version: Version = None) -> PolicyDocument:
    return configuration.read_document(engine, caller, configuration.MAPPING, version)


@router.put("/cdc-mapping")
def put_cdc_mapping(engine: Engine, caller: Caller, body: PutPolicy) -> PolicyDocument:
    """Which tables feed which entities and slots. A bad mapping is refused and the old one stays."""
    return configuration.upload_mapping(engine, caller, body.document)


@router.post("/reconciliations", status_code=202)
def request_reconciliation(engine: Engine, caller: Caller) -> Reconciliation:
    """Queues a comparison with the business system. One also runs every night."""
    return runs.request_reconciliation(engine, caller)


@router.get("/reconciliations")
def list_reconciliations(engine: Engine, caller: Caller) -> Reconciliations:
    """The latest reports, newest first."""
    return runs.list_reconciliations(engine, caller)
