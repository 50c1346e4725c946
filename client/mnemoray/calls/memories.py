"""Listing, adding, editing and deleting memories."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing, nothing, segment
from mnemoray.transport import Call, Pages


class MemoryCalls:
    @listing
    def memories(
        self,
        user_id: str,
        *,
        status: wire.memories.Status | Literal["all"] = "active",
        page_size: int = 500,
        reveal: bool = False,
    ) -> Pages[wire.memories.Memory]:
        """Every memory of the user, fetched a page at a time."""
        params = {"user_id": user_id, "status": status, "limit": page_size, "reveal": reveal}
        first = Call("GET", "/v1/memories", wire.memories.MemoryPage.model_validate_json, params=params)
        return Pages(first, lambda page: page.memories)

    @endpoint
    def add_memories(
        self,
        user_id: str,
        memories: Sequence[wire.memories.NewMemory | Mapping[str, Any]],
        *,
        timezone: str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[wire.memories.Memories]:
        """Stores notes (`text`) and facts (`slot` and `value`) as they are given, without the tagger."""
        body = {"user_id": user_id, "memories": memories, "timezone": timezone}
        return Call(
            "POST", "/v1/memories", wire.memories.Memories.model_validate_json, body, idempotency_key=idempotency_key
        )

    @endpoint
    def get_memory(self, id: str, *, reveal: bool = False) -> Call[wire.memories.Memory]:
        return Call(
            "GET", f"/v1/memories/{segment(id)}", wire.memories.Memory.model_validate_json, params={"reveal": reveal}
        )

    @endpoint
    def edit_memory(
        self, id: str, *, text: str | None = None, value: str | None = None, tags: Sequence[str] | None = None
    ) -> Call[wire.memories.Memory]:
        body = {"text": text, "value": value, "tags": tags}
        return Call("PATCH", f"/v1/memories/{segment(id)}", wire.memories.Memory.model_validate_json, body)

    @endpoint
    def delete_memory(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/memories/{segment(id)}", nothing)

    @endpoint
    def history(self, id: str) -> Call[wire.memories.History]:
        """Who changed the memory, when and why."""
        return Call("GET", f"/v1/memories/{segment(id)}/history", wire.memories.History.model_validate_json)
