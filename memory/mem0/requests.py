"""What mem0's client sends. An option that is not here is refused."""

from typing import Any, Literal

from pydantic import Field

from mnemoray.wire.fields import MAX_ITEMS, Id, Question, Request, Words
from mnemoray.wire.remember import Message


class Scope(Request):
    user_id: Id | None = None
    agent_id: Id | None = None
    app_id: Id | None = None
    run_id: Id | None = None


class Add(Scope):
    messages: list[Message] = Field(min_length=1, max_length=MAX_ITEMS)
    filters: Scope = Field(default_factory=Scope)
    metadata: dict[str, Any] | None = None
    infer: bool = True
    timestamp: int | None = Field(None, ge=0, lt=7_000_000_000)
    # These two ask for what happens anyway: a write is visible once it is answered, and there is one format.
    async_mode: bool = False
    output_format: Literal["v1.1"] = "v1.1"


class Selection(Request):
    filters: dict[str, Any] = Field(default_factory=dict)
    categories: list[Id] | None = None
    metadata: dict[str, Any] | None = None
    latest_only: Literal[True] = True
    show_expired: Literal[False] = False


class Search(Selection):
    query: Question
    top_k: int = Field(10, ge=1, le=MAX_ITEMS)
    rerank: bool = False
    fields: list[Id] | None = Field(None, max_length=100)
    keyword_search: Literal[True] = True


class GetAll(Selection):
    start_date: str | None = None
    end_date: str | None = None


class Page(Request):
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(100, ge=1, le=MAX_ITEMS)


class UserPage(Page):
    page_size: int = Field(10_000, ge=1, le=10_000)


class DeleteAll(Scope):
    filters: str | None = Field(None, max_length=4000)
    """The client writes a dict into the query string as Python would print it."""


class Update(Request):
    text: Words | None = None
    metadata: dict[str, Any] | None = None


class Named(Request):
    memory_id: Id


class NamedUpdate(Named, Update):
    pass


class BatchDelete(Request):
    memories: list[Named] = Field(max_length=MAX_ITEMS)


class BatchUpdate(Request):
    memories: list[NamedUpdate] = Field(max_length=MAX_ITEMS)
