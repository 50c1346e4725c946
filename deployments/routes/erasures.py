"""Erasing a person."""

from typing import Annotated

from fastapi import Query, Response

from deployments.routing import IdempotencyKey, new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.erasure import erasing, receipt
from mnemoray.wire.erasures import Erase, Erasure, Erasures, ListErasures, SignOff
from mnemoray.wire.evidence import Signed

router = new_router("erasures")


@router.post("/erasures")
def erase(engine: Engine, caller: Caller, body: Erase, idempotency_key: IdempotencyKey = None) -> Erasure:
    """Destroys the user's key before it answers. Their writes are refused until the rows have gone too."""
    return erasing.begin_erasure(
        engine, caller, body.user_id, body.reference, idempotency_key, shared_items=body.shared_items
    )


@router.get("/erasures")
def list_erasures(engine: Engine, caller: Caller, query: Annotated[ListErasures, Query()]) -> Erasures:
    """Newest first."""
    return erasing.list_erasures(engine, caller, query)


@router.get("/erasures/{erasure_id}")
def get_erasure(engine: Engine, caller: Caller, erasure_id: str) -> Erasure:
    return erasing.get_erasure(engine, caller, erasure_id)


@router.post("/erasures/{erasure_id}/sign-off")
def sign_off_erasure(engine: Engine, caller: Caller, erasure_id: str, body: SignOff) -> Erasure:
    """A reviewer's confirmation of a completed erasure. It becomes part of the receipt."""
    return receipt.sign_off(engine, caller, erasure_id, body)


@router.get("/erasures/{erasure_id}/receipt")
def get_receipt(engine: Engine, caller: Caller, erasure_id: str) -> Signed:
    return receipt.get_receipt(engine, caller, erasure_id)


@router.get(
    "/erasures/{erasure_id}/receipt.pdf", response_class=Response, responses={200: {"content": {"application/pdf": {}}}}
)
def get_receipt_pdf(engine: Engine, caller: Caller, erasure_id: str) -> Response:
    """The receipt in English and Chinese, with the signed JSON attached."""
    from memory.erasure.pdf import receipt_pdf  # Its libraries would slow every replica's start.

    return Response(receipt_pdf(receipt.get_receipt(engine, caller, erasure_id)), media_type="application/pdf")
