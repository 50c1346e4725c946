"""The cold tier, confirmation, memory health, shortcuts and slots on trial."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class FreshnessCalls:
    @endpoint
    def export_archive(self, user_id: str) -> Call[bytes]:
        """The user's cold tier, as JSON Lines."""
        return Call("GET", "/v1/archive", bytes, params={"user_id": user_id})

    @endpoint
    def restore_memory(self, id: str) -> Call[wire.memories.Memory]:
        return Call("POST", f"/v1/memories/{segment(id)}/restore", wire.memories.Memory.model_validate_json)

    @endpoint
    def confirm_memory(
        self, id: str, *, text: str | None = None, value: str | None = None
    ) -> Call[wire.memories.Memory]:
        """Renews it. With `text` or `value`, it is corrected first."""
        body = {"text": text, "value": value}
        return Call("POST", f"/v1/memories/{segment(id)}/confirm", wire.memories.Memory.model_validate_json, body)

    @endpoint
    def digest(self, user_id: str) -> Call[wire.freshness.Digest]:
        """The memories that are worth putting to the person."""
        return Call("GET", "/v1/digest", wire.freshness.Digest.model_validate_json, params={"user_id": user_id})

    @endpoint
    def memory_health(self, user_id: str) -> Call[wire.freshness.MemoryHealth]:
        return Call(
            "GET", "/v1/memory-health", wire.freshness.MemoryHealth.model_validate_json, params={"user_id": user_id}
        )

    @endpoint
    def shortcuts(self, user_id: str) -> Call[wire.freshness.Shortcuts]:
        return Call("GET", "/v1/shortcuts", wire.freshness.Shortcuts.model_validate_json, params={"user_id": user_id})

    @endpoint
    def dismiss_shortcut(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/shortcuts/{segment(id)}", nothing)

    @endpoint
    def start_trial(self, slot: str) -> Call[wire.freshness.Trial]:
        """Withholds the slot from a stable half of the users."""
        return Call("PUT", f"/v1/trials/{segment(slot)}", wire.freshness.Trial.model_validate_json)

    @endpoint
    def end_trial(self, slot: str) -> Call[wire.freshness.Trial]:
        return Call("DELETE", f"/v1/trials/{segment(slot)}", wire.freshness.Trial.model_validate_json)

    @endpoint
    def report_outcome(
        self, user_id: str, success: bool, *, id: str | None = None
    ) -> Call[wire.freshness.OutcomeCounted]:
        """Says whether a task succeeded. With `id`, a task is counted once however often it is reported."""
        body = {"user_id": user_id, "success": success, "id": id}
        return Call("POST", "/v1/outcomes", wire.freshness.OutcomeCounted.model_validate_json, body)

    @endpoint
    def slot_report(self) -> Call[wire.freshness.SlotReport]:
        return Call("GET", "/v1/slot-report", wire.freshness.SlotReport.model_validate_json)
