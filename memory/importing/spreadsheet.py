"""CSV in which no cell can be taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable

from mnemoray.wire.memories import Memory

COLUMNS = ("id", "kind", "status", "subject", "slot", "value", "text", "domain", "source", "confidence", "tags")
TIMES = ("valid_from", "valid_until", "expires_at")
# Where semicolons or tabs part the cells, a spreadsheet also starts one after them, and after a line break.
_CELL, _FORMULA = r"(?:^|(?<=[;\t\r\n]))", r"""(?=['"\s]{0,20}[=+\-@＝＋－＠]|['"\s]{21})"""
_UNSAFE, _ESCAPED = re.compile(_CELL + _FORMULA), re.compile(f"{_CELL}'{_FORMULA}")


def escaped(cell: str) -> str:
    return _UNSAFE.sub("'", cell)


def unescaped(cell: str) -> str:
    return _ESCAPED.sub("", cell)


def as_csv(user_id: str, memories: Iterable[Memory]) -> bytes:
    """With a byte order mark, without which Excel misreads Chinese."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["user_id", *COLUMNS, *TIMES])
    for memory in memories:
        fields = memory.model_dump(mode="json") | {"tags": "\n".join(memory.tags)}
        cells = [user_id, *(fields[name] for name in (*COLUMNS, *TIMES))]
        writer.writerow("" if cell is None else escaped(str(cell)) for cell in cells)
    return text.getvalue().encode("utf-8-sig")
