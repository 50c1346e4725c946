"""Sinks and the audit chain. Every call but `signing_key` needs the `admin` scope."""

from collections.abc import Sequence

from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call
from mnemoray.wire.evidence import Signed, SigningKey, Verification
from mnemoray.wire.sinks import Sink, Sinks, Target


class EvidenceCalls:
    @endpoint
    def put_sink(self, name: str, target: Target, *, types: Sequence[str] | None = None) -> Call[Sink]:
        """Adds a sink, or changes one and keeps its queue. `types` are patterns such as `erasure.*`."""
        return Call("PUT", f"/v1/sinks/{segment(name)}", Sink.model_validate_json, {"target": target, "types": types})

    @endpoint
    def sinks(self) -> Call[Sinks]:
        return Call("GET", "/v1/sinks", Sinks.model_validate_json)

    @endpoint
    def delete_sink(self, name: str) -> Call[None]:
        return Call("DELETE", f"/v1/sinks/{segment(name)}", nothing)

    @endpoint
    def signing_key(self) -> Call[SigningKey]:
        """The public key that checks receipts and checkpoints."""
        return Call("GET", "/v1/signing-key", SigningKey.model_validate_json)

    @endpoint
    def checkpoint_audit(self) -> Call[Signed]:
        return Call("POST", "/v1/audit/checkpoints", Signed.model_validate_json)

    @endpoint
    def verify_audit(self, checkpoints: Sequence[Signed] = ()) -> Call[Verification]:
        """`checkpoints` are those that you kept outside."""
        return Call("POST", "/v1/audit/verify", Verification.model_validate_json, {"checkpoints": checkpoints})
