"""Fact extraction through a running service: `python -m benchmarks.facts DATA --url URL --key KEY`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import httpx
import typer

from benchmarks.options import Key, Url, connect
from mnemoray.transport import DEFAULT_URL
from mnemoray.wire.memories import Memory
from mnemoray.wire.remember import Extracted

_BATCH = 50


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder that holds facts/.")],
    key: Key,
    url: Url = DEFAULT_URL,
) -> None:
    labelled, nothing = (_rows(data / "facts" / f"{name}.jsonl") for name in ("personaext", "nothing-to-remember"))
    with connect(url, key) as http:
        found, junk = (extract(http, [row["text"] for row in rows]) for rows in (labelled, nothing))
    hits = [
        [memory for memory in memories if agrees(memory, row["slot"], row["value"])]
        for row, memories in zip(labelled, found, strict=True)
    ]
    _show("personaext, agreement", [bool(memories) for memories in hits])
    _show("personaext, agreement without review", [any(m.status == "active" for m in memories) for memories in hits])
    _show("nothing-to-remember, a fact", [any(m.kind == "fact" for m in memories) for memories in junk])
    _show("nothing-to-remember, any memory", [bool(memories) for memories in junk])


def extract(http: httpx.Client, texts: Sequence[str]) -> list[list[Memory]]:
    found = []
    for start in range(0, len(texts), _BATCH):
        response = http.post("/v1/extract", json={"texts": texts[start : start + _BATCH]}).raise_for_status()
        found += [result.memories for result in Extracted.model_validate_json(response.content).results]
    return found


def agrees(memory: Memory, slot: str, value: str) -> bool:
    """A fact in the labelled slot whose value shares a word with the label's."""
    return memory.kind == "fact" and memory.slot == slot and bool(_words(memory.value or "") & _words(value))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _show(name: str, outcomes: Sequence[bool]) -> None:
    print(f"{name}: {sum(outcomes) / len(outcomes):.1%} of {len(outcomes)}")


if __name__ == "__main__":
    typer.run(main)
