"""Entities, and what a phrase refers to."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from mnemoray.wire.fields import MAX_ITEMS, Id, Ids, Question, Request, Response, Time, example
from mnemoray.wire.memories import Memory
from mnemoray.wire.people import Person

MAX_STATE_BYTES = 256 * 1024
MAX_STATE_DEPTH = 32


def state_hash(state: Mapping[str, Any]) -> str:
    """The SHA-256, in hex, of a state's canonical JSON."""
    return hashlib.sha256(canonical(state)).hexdigest()


def canonical(state: Mapping[str, Any]) -> bytes:
    """UTF-8 JSON with sorted keys, no spaces, and 2.0 written as 2."""
    try:
        text = json.dumps(_whole(state, 0), sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        return text.encode()
    except (ValueError, TypeError):
        raise ValueError(
            f"must be JSON at most {MAX_STATE_DEPTH} levels deep, with finite numbers and valid Unicode"
        ) from None


def _whole(value: Any, depth: int) -> Any:
    if depth > MAX_STATE_DEPTH:
        raise ValueError
    if isinstance(value, Mapping):
        return {key: _whole(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_whole(item, depth + 1) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _within_limits(state: dict[str, Any]) -> dict[str, Any]:
    if len(canonical(state)) > MAX_STATE_BYTES:
        raise ValueError(f"is larger than {MAX_STATE_BYTES // 1024} KiB; leave out the bulky fields")
    return state


State = Annotated[dict[str, Any], AfterValidator(_within_limits)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


class EntityName(Request):
    type: Id
    id: Id


class NewEntity(EntityName):
    aliases: Ids | None = None
    """Left out, the stored ones stay."""
    state: State
    domain: Id | None = None
    updated_at: Time | None = None
    """When the state changed upstream. A state older than the stored one is ignored."""


class PutEntities(Request):
    model_config = example(
        user_id="ana", entities=[{"type": "device", "id": "d1", "aliases": ["iPhone 14"], "state": {"status": "ok"}}]
    )

    user_id: Id
    entities: list[NewEntity] = Field(min_length=1, max_length=MAX_ITEMS)


class EntityVersion(Response):
    type: str
    id: str
    state_hash: str | None
    """Of the stored state; null if there is none."""
    changed: bool


class EntityVersions(Response):
    entities: list[EntityVersion]


class EntityHash(EntityName):
    state_hash: Hash


class CompareEntities(Request):
    user_id: Id
    entities: list[EntityHash] = Field(max_length=MAX_ITEMS)


class OneEntity(EntityName):
    user_id: Id


class Entity(Response):
    type: str
    id: str
    user_id: str
    aliases: list[str]
    state: dict[str, Any]
    """The masked summary of the upstream state."""
    partial: bool
    """Whether the summary leaves something out."""
    state_hash: str
    status: str | None
    domain: str
    updated_at: datetime


class SearchEntities(Request):
    type: Id | None = None
    status: Id | None = None
    updated_since: Time | None = None
    updated_before: Time | None = None
    limit: int = Field(100, ge=1, le=MAX_ITEMS)
    cursor: str | None = Field(None, pattern=r"^-?[0-9]{1,16}_[0-9a-f]{32}$")


class ListEntities(SearchEntities):
    user_id: Id


class EntityPage(Response):
    entities: list[Entity]
    next_cursor: str | None = None


class Resolve(Request):
    model_config = example(user_id="ana", text="my iPhone 14")

    user_id: Id
    text: Question


class Candidate(Entity):
    confidence: float


class Resolved(Response):
    entity: Candidate | None = None
    """Null unless one entity fits, and better than any other."""
    candidates: list[Candidate] = Field(default_factory=list)
    anchor: Memory | None = None
    """The earlier mention that "that report" was taken to mean. It may have no entity."""
    anchors: list[Memory] = Field(default_factory=list)
    """Every earlier mention that it could mean."""
    people: list[Person] = Field(default_factory=list)
