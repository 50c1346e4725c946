"""Listing, adding, editing and deleting memories."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from mnemoray.endpoint import endpoint, listing, nothing, segment
from mnemoray.transport import Call, Pages
from mnemoray.wire.memories import History, Memories, Memory, MemoryPage, NewMemory, Status


class MemoryCalls:
    @listing
    def memories(
        self, user_id: str, *, status: Status | Literal["all"] = "active", page_size: int = 500, reveal: bool = False
    ) -> Pages[Memory]:
        """Every memory of the user, fetched a page at a time."""
        params = {"user_id": user_id, "status": status, "limit": page_size, "reveal": reveal}
        first = Call("GET", "/v1/memories", MemoryPage.model_validate_json, params=params)
        return Pages(first, lambda page: page.memories)

    @endpoint
    def add_memories(
        self,
        user_id: str,
        memories: Sequence[NewMemory | Mapping[str, Any]],
        *,
        timezone: str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Memories]:
        """Stores notes (`text`) and facts (`slot` and `value`) as they are given, without the tagger."""
        body = {"user_id": user_id, "memories": memories, "timezone": timezone}
        return Call("POST", "/v1/memories", Memories.model_validate_json, body, idempotency_key=idempotency_key)

    @endpoint
    def get_memory(self, id: str, *, reveal: bool = False) -> Call[Memory]:
        return Call("GET", f"/v1/memories/{segment(id)}", Memory.model_validate_json, params={"reveal": reveal})

    @endpoint
    def edit_memory(
        self, id: str, *, text: str | None = None, value: str | None = None, tags: Sequence[str] | None = None
    ) -> Call[Memory]:
        body = {"text": text, "value": value, "tags": tags}
        return Call("PATCH", f"/v1/memories/{segment(id)}", Memory.model_validate_json, body)

    @endpoint
    def delete_memory(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/memories/{segment(id)}", nothing)

    @endpoint
    def history(self, id: str) -> Call[History]:
        """Who changed the memory, when and why."""
        return Call("GET", f"/v1/memories/{segment(id)}/history", History.model_validate_json)
