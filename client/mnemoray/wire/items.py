"""JSON values under a namespace and a key. They are sealed, but neither masked nor deduplicated."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from mnemoray.wire.fields import MAX_ITEMS, Id, Query, Request, Response, Text, example

USER = "{user_id}"
USER_NAMESPACES = (("users", USER), ("memories", USER), (USER, "memories"))
SHARED_USER = "mnemoray:shared-items"
"""Holds the items whose namespace names nobody."""
MAX_VALUE_BYTES = 1 << 20
MAX_DEPTH = 100


def _names_a_user(pattern: tuple[str, ...]) -> tuple[str, ...]:
    if pattern.count(USER) != 1:
        raise ValueError(f"must have {USER} as exactly one of its segments")
    return pattern


def _shallow(value: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        inside = (part for held in level for part in (held.values() if isinstance(held, dict) else held))
        if not (level := [part for part in inside if isinstance(part, dict | list)]):
            return value
    raise ValueError(f"is nested more than {MAX_DEPTH} deep; flatten it")


Json = Annotated[dict[str, Any], AfterValidator(_shallow)]
Path = Annotated[tuple[Id, ...], Field(max_length=32)]
Pattern = Annotated[Path, AfterValidator(_names_a_user)]


class Place(Request):
    namespace: Path
    key: str = Field(max_length=2000)


class GetItem(Place):
    op: Literal["get"] = "get"


class PutItem(Place):
    op: Literal["put"] = "put"
    value: Json | None
    """Null deletes the item."""
    texts: list[Text] = Field(default_factory=list, max_length=100)
    """What a search's `query` is compared with."""


class SearchItems(Request):
    op: Literal["search"] = "search"
    prefix: Path = ()
    filter: Json = Field(default_factory=dict)
    query: Query | None = None
    limit: int = Field(10, ge=0)
    offset: int = Field(0, ge=0)


class ListNamespaces(Request):
    op: Literal["namespaces"] = "namespaces"
    prefixes: list[Path] = Field(default_factory=list, max_length=10)
    """Here and in `suffixes`, `*` stands for any one segment."""
    suffixes: list[Path] = Field(default_factory=list, max_length=10)
    max_depth: int | None = Field(None, ge=0)
    limit: int = Field(100, ge=0)
    offset: int = Field(0, ge=0)


ItemOperation = Annotated[GetItem | PutItem | SearchItems | ListNamespaces, Field(discriminator="op")]


class ItemBatch(Request):
    model_config = example(operations=[{"op": "put", "namespace": ["users", "ana"], "key": "ui", "value": {"zoom": 2}}])

    operations: list[ItemOperation] = Field(max_length=MAX_ITEMS)
    """Reads see the items as they were before the batch."""
    user_namespaces: list[Pattern] = Field(list(USER_NAMESPACES), max_length=20)
    """The first of these that starts a namespace says whose its items are. `*` stands for any one segment."""


class Item(Response):
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]
    created_at: datetime
    updated_at: datetime
    score: float | None = None


class ItemResult(Response):
    items: list[Item] = Field(default_factory=list)
    namespaces: list[tuple[str, ...]] = Field(default_factory=list)


class ItemResults(Response):
    results: list[ItemResult]
    """One for each operation."""
    degraded: list[str] = Field(default_factory=list)
