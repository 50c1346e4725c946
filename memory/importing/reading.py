"""Reads a whole file before anything is sent, so that one which is unfit changes nothing."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memory.errors import InvalidError
from memory.importing.entries import FIELDS, WORDS, Entry, Interpreter, folded, named
from memory.importing.rows import LineError, Row, csv_rows, json_document, json_lines
from memory.importing.spreadsheet import unescaped
from memory.importing.times import order_shown

_LISTS = ("results", "memories", "records")
_CONTENT = {"text", "slot", "value", "role", "messages"}
_OF_A_PROFILE = {"user_id", "timestamp", "updated_at", "text", "tags", "categories", "agent_id", "app_id", "run_id"}
_PASSED_OVER = "-"
_JSON = re.compile(r"""(?:[^\n]{0,200}\n){0,2}?\s*(?:\{\s*["}]|\[\s*[\[\]{"])""")
"""Also below a comment or a fence, so that the error names that and not a missing header."""
_WITH_A_POINT = re.compile(r"^(\+?\d+)\.0$")


@dataclass
class Contents:
    entries: list[Entry] = field(default_factory=list)
    refused: list[LineError] = field(default_factory=list)
    skipped: int = 0
    """Rows that hold no value, or none that is still true."""
    ignored: set[str] = field(default_factory=set)
    """A table's columns that mean nothing here."""


def read_entries(text: str, interpreter: Interpreter, columns: Mapping[str, str]) -> Contents:
    """`columns` gives a table's heading a field or a slot, or with an empty string none."""
    if not text.strip():
        raise LineError(1, "the file is empty")
    contents = Contents()
    rows = list(_json_rows(text) if _JSON.match(text.lstrip()) else _table_rows(text, interpreter, columns, contents))
    times = (row[1].get(name) for row in rows if isinstance(row, tuple) for name in ("timestamp", "updated_at"))
    interpreter.date_order = interpreter.date_order or order_shown(times)
    for row in rows:
        if isinstance(row, LineError):
            contents.refused.append(row)
            continue
        try:
            entries = interpreter.entries(*row)
        except InvalidError as error:
            contents.refused.append(LineError(row[0], str(error)))
        else:
            contents.entries += entries
            contents.skipped += not entries
    return contents


def _json_rows(text: str) -> Iterator[Row | LineError]:
    for row in _objects(text):
        if isinstance(row, LineError):
            yield row
        elif (fields := named(row[1])).keys() & _CONTENT:
            yield row[0], fields
        else:
            yield LineError(row[0], "has neither a `memory`, nor `messages`, nor a `role` and its `content`")


def _objects(text: str) -> Iterator[Row | LineError]:
    try:
        document = json_document(text)
    except LineError:
        if not _is_json_lines(text):
            raise
        for row in json_lines(text, "row"):
            yield from [row] if isinstance(row, LineError) else _listed(row[1], row[0])
    else:
        yield from _listed(document, getattr(document, "line", 1))


def _is_json_lines(text: str) -> bool:
    """One of its first lines is a whole object that starts at the margin, as no line of an indented document is."""
    for written in text.lstrip().splitlines()[:3] if not text.lstrip().startswith("[") else ():
        try:
            if written.startswith("{") and json.loads(written):
                return True
        except (ValueError, RecursionError):
            continue
    return False


def _listed(document: Any, line: int) -> Iterator[Row | LineError]:
    if isinstance(document, dict):
        document = next((document[name] for name in _LISTS if isinstance(document.get(name), list)), [document])
    for number, item in enumerate(document, 1):
        line = getattr(item, "line", line)
        yield (line, item) if isinstance(item, dict) else LineError(line, f"item {number} of the list is not an object")


def _table_rows(
    text: str, interpreter: Interpreter, columns: Mapping[str, str], contents: Contents
) -> Iterator[Row | LineError]:
    def own_meaning(heading: str) -> str | None:
        return interpreter.slot_named(heading) or FIELDS.get(folded(heading))

    chosen = {folded(heading): own_meaning(name) if name else _PASSED_OVER for heading, name in columns.items()}
    if None in chosen.values():
        raise InvalidError(
            f"--map: a column can be user_id, timestamp, text or a slot: {', '.join(interpreter.slots)}."
        )
    meanings: dict[str, str | None] = {"": _PASSED_OVER}

    def meaning(heading: str) -> str | None:
        if heading not in meanings:
            meanings[heading] = chosen.get(folded(heading)) or own_meaning(heading)
        return None if meanings[heading] == _PASSED_OVER else meanings[heading]

    def is_header(names: Sequence[str]) -> bool:
        has_content = any(name in _CONTENT or name in interpreter.slots for name in names)
        return has_content and ("user_id" in names or interpreter.user_id is not None)

    for row in csv_rows(text, meaning, is_header, "user_id (or give --user), and one for each slot"):
        if isinstance(row, LineError):
            yield row
            continue
        line, cells = row
        names = {name for heading in cells if (name := meaning(heading))}
        if "slot" not in names and not ({"role", "text"} <= names and names & interpreter.slots.keys() <= {"name"}):
            # In a table of people, `role`, `status` and `domain` are theirs, not a message's or a memory's.
            names &= _OF_A_PROFILE | interpreter.slots.keys()
        fields = {}
        for heading, cell in cells.items():
            if (name := meaning(heading)) not in names and meanings[heading] != _PASSED_OVER:
                contents.ignored.add(heading)
            elif name and cell and (name == "user_id" or cell not in WORDS["blanks"]):
                # A data frame writes a column of whole numbers with a point once one of its cells is empty.
                fields[name] = unescaped(_WITH_A_POINT.sub(r"\1", cell) if name in ("user_id", "phone") else cell)
        yield line, fields
