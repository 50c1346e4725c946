"""What the framework adapters and `mnemoray import` are built on."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from mnemoray import wire
from mnemoray.endpoint import endpoint
from mnemoray.transport import Call


class AdapterCalls:
    @endpoint
    def call_tool(self, user_id: str | None, name: str, arguments: Mapping[str, Any]) -> Call[wire.tools.ToolResult]:
        """Runs one of `mnemoray.wire.tools.TOOLS` for this user, or with None for the key's own."""
        body = {"user_id": user_id, "name": name, "arguments": arguments}
        return Call("POST", "/v1/tools/call", wire.tools.ToolResult.model_validate_json, body)

    @endpoint
    def batch_items(
        self, operations: Sequence[Mapping[str, Any]], *, user_namespaces: Sequence[Sequence[str]] | None = None
    ) -> Call[wire.items.ItemResults]:
        """Gets, puts and searches JSON values under a namespace and a key."""
        body = {"operations": operations, "user_namespaces": user_namespaces}
        # Pydantic's own parser refuses a lone surrogate, which a value may hold.
        return Call(
            "POST", "/v1/items/batch", lambda answer: wire.items.ItemResults.model_validate(json.loads(answer)), body
        )

    @endpoint
    def import_memories(
        self,
        user_id: str,
        memories: Sequence[wire.memories.NewMemory | Mapping[str, Any]],
        *,
        timezone: str | None = None,
    ) -> Call[wire.imports.ImportedRows]:
        """Like `add_memories`, but each is stored once however often it is sent, or is refused by itself."""
        body = {"user_id": user_id, "memories": memories, "timezone": timezone}
        return Call("POST", "/v1/imports", wire.imports.ImportedRows.model_validate_json, body)

    @endpoint
    def import_slots(self) -> Call[wire.imports.ImportSlots]:
        return Call("GET", "/v1/imports/slots", wire.imports.ImportSlots.model_validate_json)

    @endpoint
    def export_csv(self, user_id: str, *, reveal: bool = False) -> Call[bytes]:
        """The user's memories as a CSV file that is safe to open in a spreadsheet."""
        return Call("GET", "/v1/export.csv", bytes, params={"user_id": user_id, "reveal": reveal})
