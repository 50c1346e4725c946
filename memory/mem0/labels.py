"""mem0's scopes and metadata, kept as a memory's tags."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from memory.errors import InvalidError
from memory.privacy.masking import mask
from memory.writing.admission import SECRET
from mnemoray.wire.memories import Memory

SCOPES = ("agent_id", "app_id", "run_id")
METADATA = "metadata:"
_MAX_TAG_CHARS, _MAX_KEYS = 512, 90


class Labels(NamedTuple):
    """What a filter reads of a memory. Far cheaper to make than the memory itself."""

    id: str
    tags: Sequence[str]
    domain: str
    said_at: datetime


def as_tags(fields: Mapping[str, Any]) -> list[str]:
    metadata = fields.get("metadata") or {}
    if not isinstance(metadata, dict) or len(metadata) > _MAX_KEYS:
        raise InvalidError(f"metadata: must be an object of at most {_MAX_KEYS} keys.")
    pairs = [json.dumps({key: value}, ensure_ascii=False) for key, value in metadata.items()]
    if any(len(METADATA + pair) > _MAX_TAG_CHARS for pair in pairs):
        raise InvalidError("metadata: a key with its value is longer than 500 characters as JSON. Shorten it.")
    if any(SECRET in mask(pair).text for pair in pairs):
        raise InvalidError("metadata: looks like it holds a password or key, and those are never stored.")
    return [f"{scope}:{fields[scope]}" for scope in SCOPES if fields.get(scope)] + [METADATA + pair for pair in pairs]


def scoped(tags: Iterable[str], scope: str) -> list[str]:
    """More than one where the same thing was said to several agents, or in several runs."""
    return [tag.removeprefix(f"{scope}:") for tag in tags if tag.startswith(f"{scope}:")]


def categories(memory: Memory | Labels) -> list[str]:
    """Those that it was imported with, and its domain."""
    return [*scoped(memory.tags, "category"), memory.domain]


def metadata_pairs(tags: Iterable[str]) -> list[tuple[str, Any]]:
    pairs: list[tuple[str, Any]] = []
    for pair in scoped(tags, "metadata"):
        with suppress(ValueError, AttributeError):  # Somebody's own tag may start the same way.
            pairs += json.loads(pair).items()
    return pairs
