"""Dialogues with known topic units: reading them, making more from them, and scoring a guess at their units."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from mnemoray.wire.inference import Turn


@dataclass(frozen=True)
class Dialogue:
    turns: list[Turn]
    starts: list[int]
    """The turns, after the first, that start a unit."""


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_dialogues(data: Path, name: str) -> list[Dialogue]:
    return [
        Dialogue([Turn(turn["role"], turn["content"]) for turn in row["turns"]], row["starts"])
        for row in read_lines(data / "topics" / f"{name}.jsonl")
    ]


def crosswoz(data: Path, *, held_out: bool) -> list[Dialogue]:
    """Every fifth dialogue is held out."""
    return [each for index, each in enumerate(read_dialogues(data, "crosswoz-zh-val")) if (index % 5 == 0) == held_out]


def measured_sets(data: Path) -> dict[str, list[Dialogue]]:
    return {
        "DialSeg711": read_dialogues(data, "dialseg711"),
        "TIAGE dev": read_dialogues(data, "tiage-dev"),
        "CrossWOZ held out": crosswoz(data, held_out=True),
    }


def joined(dialogues: Iterable[Dialogue]) -> Dialogue:
    turns: list[Turn] = []
    starts: list[int] = []
    for dialogue in dialogues:
        starts += [len(turns) + start for start in (0, *dialogue.starts)]
        turns += dialogue.turns
    return Dialogue(turns, starts[1:])


def users_only(dialogue: Dialogue) -> Dialogue:
    """As sent by an agent that keeps its own replies to itself."""
    units = accumulate(int(index in dialogue.starts) for index in range(len(dialogue.turns)))
    kept = [(turn, unit) for turn, unit in zip(dialogue.turns, units, strict=True) if turn.role == "user"]
    return Dialogue([turn for turn, _ in kept], [i for i in range(1, len(kept)) if kept[i][1] != kept[i - 1][1]])


def pk(dialogue: Dialogue, guess: Collection[int]) -> float:
    """The share of pairs of turns, half a mean unit apart, that `guess` wrongly puts together or apart."""
    length = len(dialogue.turns)
    window = max(round(length / (len(dialogue.starts) + 1) / 2), 1)
    true, guessed = (list(accumulate(int(i in starts) for i in range(length))) for starts in (dialogue.starts, guess))
    wrong = [(true[i] == true[i + window]) != (guessed[i] == guessed[i + window]) for i in range(length - window)]
    return sum(wrong) / max(len(wrong), 1)
