"""Results go to standard output, and progress to standard error."""

import re
import sys
from collections.abc import Iterable, Sequence

from pydantic_core import to_json

from mnemoray.wire.memories import Memory

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What could move the cursor, restyle the terminal or reorder a line."""


def printable(text: str) -> str:
    """One line, with its controls written as JSON would write them."""
    return CONTROLS.sub(lambda match: "\\n" if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def show(result: object, as_json: bool, lines: Iterable[str]) -> None:
    for line in to_json(result, indent=2).decode().split("\n") if as_json else lines:
        print(printable(line))


def table(rows: Iterable[Sequence[object]], empty: str) -> list[str]:
    """Aligns every column but the last, which may hold text of any width."""
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([*map(str.ljust, row[:-1], widths), row[-1]]) for row in cells] or [empty]


def describe(memory: Memory) -> str:
    fact = f"{memory.subject}.{memory.slot} = {memory.value}  " if memory.slot else ""
    status = "" if memory.status == "active" else f"  ({memory.status})"
    return f'{fact}"{memory.text}"{status}'


def memory_table(memories: Iterable[Memory]) -> list[str]:
    return table(((memory.id, memory.kind, describe(memory)) for memory in memories), "No memories.")


def warn_if_degraded(degraded: list[str]) -> None:
    if degraded:
        say(printable(f"Warning: answered without {', '.join(degraded)}."))
