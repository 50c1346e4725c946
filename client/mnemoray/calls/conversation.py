"""Remember, recall and context."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from mnemoray import wire
from mnemoray.endpoint import endpoint
from mnemoray.transport import Call


class ConversationCalls:
    @endpoint
    def remember(
        self,
        user_id: str,
        messages: str | Sequence[Mapping[str, Any] | BaseModel],
        *,
        session_id: str | None = None,
        timezone: str | None = None,
        tags: Sequence[str] | None = None,
        group: bool = False,
        idempotency_key: str | None = None,
    ) -> Call[wire.remember.Remembered]:
        """Keeps what is worth keeping of messages in OpenAI's chat format. A string is one message of the user's."""
        body = {
            "user_id": user_id,
            "messages": [{"role": "user", "content": messages}] if isinstance(messages, str) else messages,
            "session_id": session_id,
            "timezone": timezone,
            "tags": tags,
            "group": group,
        }
        return Call(
            "POST", "/v1/remember", wire.remember.Remembered.model_validate_json, body, idempotency_key=idempotency_key
        )

    @endpoint
    def recall(
        self,
        user_id: str,
        query: str,
        *,
        limit: int = 10,
        as_of: datetime | str | None = None,
        timezone: str | None = None,
        filters: wire.recall.Filters | Mapping[str, Any] | None = None,
        rerank: bool = False,
        explain: bool = False,
        reveal: bool = False,
    ) -> Call[wire.recall.Recalled]:
        """The user's memories that best match the query, best first."""
        body = {"user_id": user_id, "query": query, "limit": limit, "as_of": as_of, "timezone": timezone}
        options = {"filters": filters, "rerank": rerank, "explain": explain, "reveal": reveal}
        return Call("POST", "/v1/recall", wire.recall.Recalled.model_validate_json, body | options)

    @endpoint
    def context(
        self,
        user_id: str,
        query: str | None = None,
        *,
        session_id: str | None = None,
        timezone: str | None = None,
        max_tokens: int = 1000,
    ) -> Call[wire.recall.Context]:
        """What an agent should know of the user now. Paste its `prompt` into the system message."""
        body = {"user_id": user_id, "query": query, "session_id": session_id, "timezone": timezone}
        return Call("POST", "/v1/context", wire.recall.Context.model_validate_json, {**body, "max_tokens": max_tokens})

    @endpoint
    def preferences(self, user_id: str) -> Call[wire.recall.Preferences]:
        """The user's likes and dislikes, as vectors."""
        return Call("GET", "/v1/preferences", wire.recall.Preferences.model_validate_json, params={"user_id": user_id})

    @endpoint
    def extract(self, texts: Sequence[str]) -> Call[wire.remember.Extracted]:
        """What `remember` would make of each text. Nothing is stored."""
        return Call("POST", "/v1/extract", wire.remember.Extracted.model_validate_json, {"texts": texts})
