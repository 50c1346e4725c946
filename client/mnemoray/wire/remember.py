"""/v1/remember and its dry run, /v1/extract."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from mnemoray.wire.fields import MAX_ITEMS, Id, Ids, Request, Response, Text, Time, Zone, example
from mnemoray.wire.memories import Memory

Outcome = Literal["stored", "duplicate", "skipped", "queued"]


class Message(Request):
    """A message in OpenAI's chat format. Other fields, and parts that are not text, are passed over."""

    model_config = ConfigDict(extra="ignore")

    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    content: Text | None = None
    """A string, or a list of content parts."""
    id: Id | None = None
    name: Id | None = None
    timestamp: Time | None = None

    @field_validator("content", mode="before", json_schema_input_type=str | list[dict[str, Any] | str] | None)
    @classmethod
    def _join_parts(cls, content: Any) -> Any:
        if not isinstance(content, list):
            return content
        texts = [part.get("text", "") if isinstance(part, dict) else part for part in content]
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("has a part whose text is not a string")
        return "\n".join(filter(None, texts))


class Remember(Request):
    model_config = example(user_id="ana", messages=[{"role": "user", "content": "I moved to Porto last week."}])

    user_id: Id
    messages: list[Message] = Field(min_length=1, max_length=MAX_ITEMS)
    session_id: Id | None = None
    timezone: Zone | None = None
    tags: Ids = Field(default_factory=list)
    group: bool = False
    """Several people speak: each message's `name` is the subject of its facts."""


class MessageResult(Response):
    id: str
    unit: int
    outcome: Outcome
    reason: str


class Remembered(Response):
    session_id: str
    messages: list[MessageResult]
    memories: list[Memory]
    degraded: list[str] = Field(default_factory=list)


class Extract(Request):
    model_config = example(texts=["My brother lives in Bergen.", "我对花生过敏。"])

    texts: list[Text] = Field(min_length=1, max_length=MAX_ITEMS)


class Extraction(Response):
    memories: list[Memory]
    intent: str | None = None
    intent_confidence: float = 0.0
    reason: str


class Extracted(Response):
    results: list[Extraction]
