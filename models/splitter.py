"""Finds where a second request begins inside one message. A message without a cue word costs one regex search."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from models.heads import BUNDLED, Weights, perceptron

SPLIT_HEAD = BUNDLED / "segmenter" / "splits.safetensors"
MAX_CHARS = 600
"""A longer message is a text to work on or a story, and stays whole."""
_MIN_BYTES = 9
_PAUSES = ",;.?!，；。？！\n"


def _any_of(cues: list[str]) -> str:
    return "|".join(rf"\b{cue}\b" if cue.isascii() else cue for cue in sorted(cues, key=len, reverse=True))


_CUES = yaml.safe_load(Path(__file__).with_name("cues.yaml").read_text(encoding="utf-8"))
_JOINT = re.compile(
    rf"(?:[{_PAUSES}] ?(?P<paused>{_any_of(_CUES['anywhere'] + _CUES['after_a_pause'])})"
    rf"|(?P<free>{_any_of(_CUES['anywhere'])})|(?:[;；]|[?？](?=.*[?？])) ?)[,，:： ]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Piece:
    start: int
    """Where the piece begins in the message, with the cue that leads it."""
    text: str
    """Bare, and without the cue."""


def bare(text: str) -> str:
    """Capitals and end marks show where a piece stood and which data set it came from, not what it asks."""
    return text.lower().strip(_PAUSES + " ")


def pieces_of(text: str) -> list[Piece]:
    """The stretches between cues, or none if there are not two."""
    if len(text) > MAX_CHARS:
        return []
    pieces, start, begin = [], 0, 0
    for joint in _JOINT.finditer(text):
        before, after = bare(text[begin : joint.start()]), text[joint.end() :]
        if min(len(before.encode()), len(after.encode())) >= _MIN_BYTES:
            pieces.append(Piece(start, before))
            start, begin = joint.start(joint.lastgroup) if joint.lastgroup else joint.end(), joint.end()
    return [*pieces, Piece(start, bare(text[begin:]))] if pieces else []


def pair_features(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.concatenate([before, after, (before * after).sum(axis=1, keepdims=True)], axis=1)


def request_starts(weights: Weights, pieces: list[Piece], vectors: np.ndarray) -> list[int]:
    """The offsets of those pieces that ask for something apart from the piece before."""
    logits = perceptron(weights, pair_features(vectors[:-1], vectors[1:]))
    return [piece.start for piece, (same, apart) in zip(pieces[1:], logits, strict=True) if apart > same]
