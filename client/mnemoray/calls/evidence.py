"""Sinks and the audit chain. Every call but `signing_key` needs the `admin` scope."""

from __future__ import annotations

from collections.abc import Sequence

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class EvidenceCalls:
    @endpoint
    def put_sink(
        self, name: str, target: wire.sinks.Target, *, types: Sequence[str] | None = None
    ) -> Call[wire.sinks.Sink]:
        """Adds a sink, or changes one and keeps its queue. `types` are patterns such as `erasure.*`."""
        return Call(
            "PUT", f"/v1/sinks/{segment(name)}", wire.sinks.Sink.model_validate_json, {"target": target, "types": types}
        )

    @endpoint
    def sinks(self) -> Call[wire.sinks.Sinks]:
        return Call("GET", "/v1/sinks", wire.sinks.Sinks.model_validate_json)

    @endpoint
    def delete_sink(self, name: str) -> Call[None]:
        return Call("DELETE", f"/v1/sinks/{segment(name)}", nothing)

    @endpoint
    def signing_key(self) -> Call[wire.evidence.SigningKey]:
        """The public key that checks receipts and checkpoints."""
        return Call("GET", "/v1/signing-key", wire.evidence.SigningKey.model_validate_json)

    @endpoint
    def checkpoint_audit(self) -> Call[wire.evidence.Signed]:
        return Call("POST", "/v1/audit/checkpoints", wire.evidence.Signed.model_validate_json)

    @endpoint
    def verify_audit(self, checkpoints: Sequence[wire.evidence.Signed] = ()) -> Call[wire.evidence.Verification]:
        """`checkpoints` are those that you kept outside."""
        return Call(
            "POST", "/v1/audit/verify", wire.evidence.Verification.model_validate_json, {"checkpoints": checkpoints}
        )
