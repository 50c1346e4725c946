"""Reads samples from CSV or JSON Lines as people save them. What cannot be read is refused by its line and cause."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from memory.errors import InvalidError
from mnemoray.wire.training import Dialogue, Sample

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_FACT = ("slot", "value", "subject", "denial")
_NAMES = {name.replace("_", ""): name for name in (*Sample.model_fields, *Dialogue.model_fields, *_FACT)}
_NAMES |= {"utterance": "text", "label": "intent", "category": "intent", "user": "user_id"}
_NAMES |= {"文本": "text", "意图": "intent"}

Row = tuple[int, dict[str, Any]]


class _LineError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}.")


@dataclass
class SampleFile:
    samples: list[tuple[int, Sample]] = field(default_factory=list)
    """Each with its line."""
    dialogues: list[tuple[int, Dialogue]] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    """Columns and keys that mean nothing here."""


def read_samples(path: Path) -> SampleFile:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidError(f"{path}, line {line}: is not UTF-8. Save the file as CSV UTF-8.") from None
    found = SampleFile()
    try:
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
        _collect(_json_rows(text) if is_json else _csv_rows(text), found)
    except _LineError as error:
        raise InvalidError(f"{path}, {error}") from None
    if not found.samples and not found.dialogues:
        raise InvalidError(f"{path} holds no samples.")
    return found


def _collect(rows: Iterator[Row], found: SampleFile) -> None:
    """A table has one fact to a row, so rows that agree in all else are one sample."""
    places: dict[str, int] = {}
    for line, row in rows:
        found.ignored |= {key for key in row if key and not _name(key)}
        if len(names := [name for key in row if (name := _name(key))]) > len(set(names)):
            raise _LineError(line, f"two of its keys both mean {max(names, key=names.count)}; remove one")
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
            raise _LineError(line, f"{place}: {cause}" if place else cause) from None
        place_of = places.setdefault(repr(fields), len(found.samples)) if fact else len(found.samples)
        if place_of < len(found.samples):
            earlier = found.samples[place_of][1]
            earlier.facts = [*(earlier.facts or ()), *(sample.facts or ())]
        else:
            found.samples.append((line, sample))


def _facts(line: int, listed: Any, fact: dict[str, Any]) -> dict[str, Any]:
    if fact and listed is not None:
        raise _LineError(line, "has both facts and a slot; keep one")
    if isinstance(listed, str):
        return {"facts": _parsed(line, listed, "facts is")}
    return {"facts": [fact]} if fact else {}


def _with_roles(fields: dict[str, Any]) -> dict[str, Any]:
    turns = fields["turns"]
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        return fields
    return fields | {"turns": [turn.get("content") for turn in turns], "roles": [turn.get("role") for turn in turns]}


def _json_rows(text: str) -> Iterator[Row]:
    for line, written in enumerate(io.StringIO(text, newline=None), 1):
        if written.strip():
            if not isinstance(row := _parsed(line, written.strip(), "is"), dict):
                raise _LineError(line, "is not a JSON object; write one sample on each line")
            yield line, row


def _parsed(line: int, written: str, what: str) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too deep or too long")
        raise _LineError(line, f"{what} not JSON ({cause}); a sample must be whole on one line") from None


def _csv_rows(text: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    above, delimiter, header = _header(lines)
    reader = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = above + 2, max(index for index, name in enumerate(header, 1) if name)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[width:]):
                raise _LineError(line, f"has more cells than the header; put text with a {delimiter!r} in quotes")
            if any(cells) and [cell.lstrip("\ufeff") for cell in cells] != header:
                yield line, dict(zip(header, cells, strict=False))
            line = above + 2 + reader.line_num
    except csv.Error:
        raise _LineError(line, 'has a quote that is not closed, or a cell too long; write a quote as ""') from None


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """How many lines stand above it, its delimiter, and its cells."""
    for above, written in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [name for cell in cells if (name := _name(cell))]
            if "text" in names and {"intent", "facts", "slot"} & set(names):
                if len(set(names)) < len(names):
                    raise _LineError(above + 1, f"two columns both mean {max(names, key=names.count)}; remove one")
                return above, delimiter, [cell.strip() for cell in cells]
    raise _LineError(1, "no header was found. Name the columns: text, and intent or slot and value")


def _name(key: str) -> str | None:
    return _NAMES.get(re.sub(r"[\W_]", "", key.lower()))


def _tidy(value: Any) -> Any:
    """A whole number may be a label or an id."""
    return (str(value).strip() or None) if isinstance(value, str) or type(value) is int else value
