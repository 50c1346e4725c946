"""How entities and anchors are written in a prompt."""

import json
from zoneinfo import ZoneInfo

from memory.context.lines import dated, label, quoted
from memory.entities.records import Anchor, StoredEntity
from memory.entities.summary import masked_as

STATE_CHARS = 400
_ALIASES = 3


def entity_line(entity: StoredEntity, zone: ZoneInfo) -> str:
    """The summary leads with the status and the names, so those are what a short line keeps."""
    fields, room = [], STATE_CHARS
    for name, value in entity.summary.items():
        if value is not None and room > 0:
            text = (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:room]
            fields.append(f"{label(name)}: {quoted(text)}")
            room -= len(fields[-1])
    aliases = f" ({', '.join(map(quoted, entity.aliases[:_ALIASES]))})" if entity.aliases else ""
    head = f"{entity.type} {quoted(masked_as(entity.type, entity.key))}{aliases}"
    return dated(entity.updated_at, zone, ", ".join([head, *fields]))


def anchor_line(anchor: Anchor, zone: ZoneInfo) -> str:
    """The date is of the first mention, which is what a "last month" in it counts from."""
    return dated(anchor.said_at, zone, f"spoken of before: {quoted(anchor.phrase)}")
