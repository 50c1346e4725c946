"""Erasing a person."""

from typing import Annotated

from fastapi import Query

from deployments.routing import IdempotencyKey, new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.erasure import erasing
from mnemoray.wire.erasures import Erase, Erasure, Erasures, ListErasures

router = new_router("erasures")


@router.post("/erasures")
def erase(engine: Engine, caller: Caller, body: Erase, idempotency_key: IdempotencyKey = None) -> Erasure:
    """Destroys the user's key before it answers. Their writes are refused until the rows have gone too."""
    return erasing.begin_erasure(engine, caller, body.user_id, body.reference, idempotency_key)


@router.get("/erasures")
def list_erasures(engine: Engine, caller: Caller, query: Annotated[ListErasures, Query()]) -> Erasures:
    """Newest first."""
    return erasing.list_erasures(engine, caller, query)


@router.get("/erasures/{erasure_id}")
def get_erasure(engine: Engine, caller: Caller, erasure_id: str) -> Erasure:
    return erasing.get_erasure(engine, caller, erasure_id)
