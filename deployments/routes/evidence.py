"""The audit chain, and the key that signs for the installation."""

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.audit import checkpoints, signing
from memory.engine import Engine
from memory.observability.auditing import verify_and_record
from mnemoray.wire.evidence import Signed, SigningKey, Verification, VerifyAudit

router = new_router("audit")


@router.get("/signing-key")
def get_signing_key(engine: Engine) -> SigningKey:
    """The public key that checks receipts and checkpoints."""
    return SigningKey(public_key=signing.public_key(engine))


@router.post("/audit/checkpoints")
def checkpoint_audit(engine: Engine, caller: Caller) -> Signed:
    """Signs the head of the tenant's chain now, and sends it to the sinks."""
    return checkpoints.checkpoint_now(engine, caller)


@router.post("/audit/verify")
def verify_audit(engine: Engine, caller: Caller, body: VerifyAudit) -> Verification:
    """Looks for an altered, removed, inserted or missing entry in the tenant's log."""
    return verify_and_record(engine, caller, body)
