"""The signed receipt of a completed erasure, and a reviewer's sign-off on it."""

from memory.access.caller import Caller
from memory.audit.signing import sign
from memory.engine import Engine
from memory.erasure import ledger
from memory.erasure.erasing import get_erasure
from memory.errors import ConflictError
from memory.events.announcing import announce
from mnemoray.wire.erasures import Erasure, SignedOff, SignOff
from mnemoray.wire.evidence import Signed


def get_receipt(engine: Engine, caller: Caller, erasure_id: str) -> Signed:
    return signed_receipt(engine, _completed(engine, caller, erasure_id))


def sign_off(engine: Engine, caller: Caller, erasure_id: str, request: SignOff) -> Erasure:
    """Once. Sending the same sign-off again changes nothing."""
    caller.require("review")
    _completed(engine, caller, erasure_id)
    with ledger.editing(engine, erasure_id) as (connection, erasure):
        if (earlier := erasure.signed_off) is None:
            erasure.signed_off = SignedOff(**request.model_dump(), key_id=caller.key_id, at=engine.clock())
            receipt = signed_receipt(engine, erasure)
            announce(engine, connection, erasure.tenant, "erasure.signed_off", receipt.model_dump())
        elif (earlier.reviewer, earlier.note, earlier.key_id) != (request.reviewer, request.note, caller.key_id):
            raise ConflictError("This erasure has been signed off already.")
    return erasure


def signed_receipt(engine: Engine, erasure: Erasure) -> Signed:
    return sign(engine, {"type": "erasure.receipt"} | erasure.model_dump(mode="json", exclude={"waiting_for"}))


def _completed(engine: Engine, caller: Caller, erasure_id: str) -> Erasure:
    erasure = get_erasure(engine, caller, erasure_id)
    if erasure.phase != "completed":
        raise ConflictError("The erasure is not completed yet. Ask again once it is.")
    return erasure
