"""Reads samples from CSV or JSON Lines as people save them. What cannot be read is refused by its line and cause."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from memory.errors import InvalidError
from memory.importing.rows import LineError, Row, csv_rows, json_lines, read_text
from mnemoray.wire.training import Dialogue, Sample

_COLUMNS = "text, and intent or slot and value"
_FACT = ("slot", "value", "subject", "denial")
_NAMES = {name.replace("_", ""): name for name in (*Sample.model_fields, *Dialogue.model_fields, *_FACT)}
_NAMES |= {"utterance": "text", "label": "intent", "category": "intent", "user": "user_id"}
_NAMES |= {"文本": "text", "意图": "intent"}


@dataclass
class SampleFile:
    samples: list[tuple[int, Sample]] = field(default_factory=list)
    """Each with its line."""
    dialogues: list[tuple[int, Dialogue]] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    """Columns and keys that mean nothing here."""


def read_samples(path: Path) -> SampleFile:
    text, found = read_text(path), SampleFile()
    try:
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
        _collect(json_lines(text, "sample") if is_json else csv_rows(text, _name, _is_header, _COLUMNS), found)
    except LineError as error:
        raise InvalidError(f"{path}, {error}") from None
    if not found.samples and not found.dialogues:
        raise InvalidError(f"{path} holds no samples.")
    return found


def _collect(rows: Iterator[Row | LineError], found: SampleFile) -> None:
    """A table has one fact to a row, so rows that agree in all else are one sample."""
    places: dict[str, int] = {}
    for read in rows:
        if isinstance(read, LineError):
            raise read
        line, row = read
        found.ignored |= {key for key in row if key and not _name(key)}
        if len(names := [name for key in row if (name := _name(key))]) > len(set(names)):
            raise LineError(line, f"two of its keys both mean {max(names, key=names.count)}; remove one")
        fields = {name: _tidy(value) for key, value in row.items() if (name := _name(key)) and _tidy(value) is not None}
        try:
            if "turns" in fields:
                found.dialogues.append((line, Dialogue.model_validate(_with_roles(fields))))
                continue
            fact = {name: fields.pop(name) for name in _FACT if name in fields}
            sample = Sample.model_validate(fields | _facts(line, fields.get("facts"), fact))
        except ValidationError as error:
            fault = error.errors()[0]
            place, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
            raise LineError(line, f"{place}: {cause}" if place else cause) from None
        place_of = places.setdefault(repr(fields), len(found.samples)) if fact else len(found.samples)
        if place_of < len(found.samples):
            earlier = found.samples[place_of][1]
            earlier.facts = [*(earlier.facts or ()), *(sample.facts or ())]
        else:
            found.samples.append((line, sample))


def _facts(line: int, listed: Any, fact: dict[str, Any]) -> dict[str, Any]:
    if fact and listed is not None:
        raise LineError(line, "has both facts and a slot; keep one")
    if isinstance(listed, str):
        return {"facts": _parsed(line, listed, "facts is")}
    return {"facts": [fact]} if fact else {}


def _with_roles(fields: dict[str, Any]) -> dict[str, Any]:
    turns = fields["turns"]
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        return fields
    return fields | {"turns": [turn.get("content") for turn in turns], "roles": [turn.get("role") for turn in turns]}


def _parsed(line: int, written: str, what: str) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too deep or too long")
        raise LineError(line, f"{what} not JSON ({cause}); a sample must be whole on one line") from None


def _is_header(names: Sequence[str]) -> bool:
    return "text" in names and bool({"intent", "facts", "slot"} & set(names))


def _name(key: str) -> str | None:
    return _NAMES.get(re.sub(r"[\W_]", "", key.lower()))


def _tidy(value: Any) -> Any:
    """A whole number may be a label or an id."""
    return (str(value).strip() or None) if isinstance(value, str) or type(value) is int else value
