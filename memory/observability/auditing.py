"""Turns each verification of an audit log into a gauge."""

from memory.access.caller import Caller
from memory.audit.verify import spot_check, verify_audit
from memory.engine import Engine
from mnemoray.wire.evidence import Verification, VerifyAudit


def verify_and_record(engine: Engine, caller: Caller, request: VerifyAudit) -> Verification:
    result = verify_audit(engine, caller, request)
    engine.meter.set({("audit_faults", caller.tenant): len(result.faults)})
    return result


def verify_all_audits(engine: Engine) -> None:
    """A sample can raise the alarm, but only a whole verification ends it."""
    for tenant in engine.keys.tenants():
        if (sample := spot_check(engine, tenant)) is None:
            verify_and_record(engine, Caller(tenant, None, frozenset({"admin"})), VerifyAudit())
        elif sample.faults:
            engine.meter.set({("audit_faults", tenant): len(sample.faults)})
