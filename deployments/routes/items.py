"""JSON values under a namespace and a key."""

import json

from fastapi import Response

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.items.batch import run_batch
from mnemoray.wire.items import ItemBatch, ItemResults

router = new_router("items")


@router.post("/items/batch", response_model=ItemResults)
def batch_items(engine: Engine, caller: Caller, body: ItemBatch) -> Response:
    """Gets, puts and searches items, and lists their namespaces. A value comes back exactly as it was put."""
    # Pydantic's own writer refuses a lone surrogate, which a value may hold.
    answer = json.dumps(run_batch(engine, caller, body), default=_fields)
    return Response(answer, media_type="application/json")


def _fields(value: object) -> object:
    return value.isoformat() if hasattr(value, "isoformat") else vars(value)
