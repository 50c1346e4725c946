"""What a row of a file means: messages, a memory, or a profile's facts."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import yaml

from memory.errors import InvalidError
from memory.importing.times import DateOrder, read_time
from memory.mem0.labels import as_tags
from memory.privacy.masking import mask
from memory.validation import validated
from mnemoray.wire.fields import Id, Request
from mnemoray.wire.memories import NewMemory
from mnemoray.wire.remember import Message

WORDS = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8"))
_SEVERAL = re.compile(r"[;；|、\n]")
_NEVER = date(2200, 1, 1)  # Files write it as 9999-12-31.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _spellings(words: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {folded(spelling): name for name, others in words.items() for spelling in (name, *others)}


FIELDS, SLOTS, _ROLES = (_spellings(WORDS[part]) for part in ("fields", "slots", "roles"))


class Whose(Request):
    user_id: Id
    session_id: Id | None = None


@dataclass(frozen=True)
class Entry:
    line: int
    user_id: str
    session_id: str | None
    """Set for a message, and only for one."""
    content: Message | NewMemory


@dataclass
class Interpreter:
    slots: Mapping[str, bool]
    """Whether each holds several values."""
    user_id: str | None = None
    """For rows that name nobody."""
    source: str | None = None
    date_order: DateOrder | None = None
    _seen: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def entries(self, line: int, row: dict[str, Any]) -> list[Entry]:
        """Empty for a row that is no longer true, or has nothing in it. `row` has our own names for its fields."""
        ids = {name: _as_id(name, row[name]) for name in ("user_id", "session_id") if name in row}
        if "user_id" not in ids and self.user_id is None:
            raise InvalidError("names no user_id. Add one, or give --user.")
        whose = validated(Whose, {"user_id": self.user_id} | ids)
        if "messages" not in row and "role" not in row:
            return [Entry(line, whose.user_id, None, memory) for memory in self._memories(row)]
        given = row.get("messages", [row])
        if not isinstance(given, list) or not all(isinstance(message, dict) for message in given):
            raise InvalidError("messages: must be a list of objects, each with a role and its content.")
        messages = [self._message(named(message), self._time(row)) for message in given]
        own = f"imported-{_digest(*messages)}" if "messages" in row else "imported"
        session_id = whose.session_id or own
        return [Entry(line, whose.user_id, session_id, self._with_id(whose, session_id, one)) for one in messages]

    def _message(self, fields: dict[str, Any], fallback: datetime | None) -> Message:
        role = str(fields.get("role", "")).strip().lower()
        if "text" not in fields and role in ("user", *WORDS["roles"]["user"]):
            raise InvalidError("content: is missing.")
        given = {"role": _ROLES.get(role, role), "content": fields.get("text"), "name": fields.get("name")}
        message_id = _as_id("id", fields["id"]) if "id" in fields else None
        return validated(Message, given | {"id": message_id, "timestamp": self._time(fields) or fallback})

    def _with_id(self, whose: Whose, session_id: str, message: Message) -> Message:
        """The server knows a message again by its id, so the id must not depend on where it stands in the file."""
        same = whose.user_id, session_id, _digest(message)
        self._seen[same] += 1
        return message.model_copy(update={"id": message.id or f"{same[2]}-{self._seen[same]}"})

    def _memories(self, row: dict[str, Any]) -> Iterator[NewMemory]:
        if row.get("kind") in ("inference", "anchor") or row.get("status") in ("superseded", "pending", "archived"):
            return
        if (ends := self._end(row)) and ends <= datetime.now(UTC):
            return
        tags = as_tags(row) + [f"category:{name}" for name in _listed(row.get("categories"))] + _listed(row.get("tags"))
        source = self.source or ("sync" if row.get("source") == "sync" else "form")
        shared: dict[str, Any] = {name: row[name] for name in ("subject", "domain") if name in row}
        shared |= {"tags": tags, "source": source, "valid_from": self._time(row)}
        if "slot" in row or "value" in row:
            slot = row.get("slot") and self.slot_named(str(row["slot"]))
            fact = {"slot": slot or row.get("slot"), "value": row.get("value"), "text": row.get("text")}
            yield validated(NewMemory, shared | fact)
            return
        if "text" in row:
            yield validated(NewMemory, shared | {"text": row["text"], "expires_at": ends})
        for slot in (name for name in row if name in self.slots):
            if _ROUNDED.fullmatch(cell := str(row[slot])):
                raise InvalidError(f"{slot}: was rounded by a spreadsheet. Format the column as text, and save again.")
            for value in _listed(row[slot]) if self.slots[slot] else [cell]:
                yield validated(NewMemory, shared | {"slot": slot, "value": value})

    def slot_named(self, name: str) -> str | None:
        own = next((slot for slot in self.slots if folded(slot) == folded(name)), None)
        return own or (SLOTS[folded(name)] if SLOTS.get(folded(name)) in self.slots else None)

    def _end(self, row: dict[str, Any]) -> datetime | None:
        """A memory of mem0's lasts through its `expiration_date`."""
        last_day = read_time(row.get("expiration_date", _NEVER), self.date_order).date()
        return datetime.combine(last_day + timedelta(days=1), time(), UTC) if last_day < _NEVER else None

    def _time(self, row: dict[str, Any]) -> datetime | None:
        written = row.get("timestamp", row.get("updated_at"))
        return None if written is None else read_time(written, self.date_order)


def named(row: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON object under our own names, without its empty fields. Of two keys that mean the same, the first counts."""
    pairs = [(FIELDS.get(folded(key)), value) for key, value in row.items() if value not in (None, "")]
    return {name: value for name, value in reversed(pairs) if name}


def _as_id(name: str, value: object) -> object:
    if isinstance(value, str) and _ROUNDED.fullmatch(value):
        raise InvalidError(f"{name}: was rounded by a spreadsheet. Format the column as text, and save again.")
    return str(value) if type(value) is int else value


def _listed(value: object) -> list[str]:
    parts = value if isinstance(value, list) else _SEVERAL.split(str(value or ""))
    return [text for part in parts if (text := str(part).strip())]


def _digest(*messages: Message) -> str:
    """The same however a file spells the words and the time. It is masked, so that no id is a hash of a password."""
    parts = []
    for one in messages:
        words = unicodedata.normalize("NFKC", mask(one.content or "").text).split()
        at = one.timestamp.astimezone(UTC) if one.timestamp and one.timestamp.tzinfo else one.timestamp
        parts.append((one.role, one.name, words, str(at)))
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
