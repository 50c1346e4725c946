"""Results go to standard output, and progress to standard error."""

import re
import sys
from collections.abc import Iterable, Sequence

from pydantic_core import to_json

from mnemoray.wire.memories import Memory

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What could move the cursor, restyle the terminal or reorder a line, besides a line break."""


def printable(text: str) -> str:
    """One line, with its controls written as JSON would write them."""
    return CONTROLS.sub(_escape, text).replace("\n", "\\n")


def _escape(control: re.Match[str]) -> str:
    return f"\\u{ord(control[0]):04x}"


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def show(result: object, as_json: bool, lines: Iterable[str]) -> None:
    if as_json:  # It has already escaped the line breaks within strings.
        print(CONTROLS.sub(_escape, to_json(result, indent=2).decode()))
    else:
        sys.stdout.write("".join(f"{printable(line)}\n" for line in lines))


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
