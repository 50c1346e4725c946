"""What the topic head sees of a turn beside its vector. Training and serving both compute it here."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

BUCKETS = 4096
LOOKBACK = 6
WORDS_KEPT = 32
MEASURES = 3 * LOOKBACK + 8
_STEPS = 48
"""Past vectors are most of a stored session. So rounded they pack into under 4 bits a number; cosines move 0.006."""
_EDGE_CHARS = 400
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[?!？！]")
_CONTENT = re.compile(r"(?=([\u3400-\u9fff]{2}|\b[^\W\u3400-\u9fff]{4,5}))")
_ANY_DIGITS = re.compile(r"\d+")

PAST = np.dtype([("vector", "i1", 384), ("words", "<u2", WORDS_KEPT), ("role", "i1")])
"""An earlier turn, newest first. A role of 0 marks a place that no turn has filled yet."""


@dataclass(frozen=True, slots=True)
class Features:
    cues: list[int]
    """Hashed words, word pairs and opening and closing words."""
    measures: np.ndarray
    """Likeness to each of the last turns, roles, length and question marks."""


def no_past() -> np.ndarray:
    return np.zeros(LOOKBACK, PAST)


def observe(past: np.ndarray, is_user: bool, text: str, vector: np.ndarray) -> tuple[Features, np.ndarray]:
    """The turn's features, and the past with this turn in it."""
    if len(text) > 2 * _EDGE_CHARS:
        text = f"{text[:_EDGE_CHARS]} {text[-_EDGE_CHARS:]}"
    text = text.lower()
    tokens = _TOKEN.findall(_ANY_DIGITS.sub("0", text))
    words = list(dict.fromkeys(_hash(word) % 65535 + 1 for word in _CONTENT.findall(text)))[:WORDS_KEPT]
    role = 1 if is_user else -1

    seen = past["role"] != 0
    cosines = past["vector"] @ vector / _STEPS
    shared = (past["words"][:, :, None] == np.array(words, "<u2")).sum(axis=(1, 2)) / np.sqrt(len(words) + 1)
    asks = [token in "?？" for token in tokens]
    own = [role, np.log1p(len(tokens)) - 2, any(asks), any(asks[-1:]), seen[0], seen[1], cosines.max() * 3]
    measures = np.concatenate([cosines * 3, shared, past["role"] * role, own, [shared.max()]], dtype=np.float32)

    turn = np.zeros(1, PAST)
    turn["vector"], turn["role"] = np.rint(vector * _STEPS), role
    turn["words"][0, : len(words)] = words
    return Features(_cues(tokens), measures), np.concatenate([turn, past[:-1]])


def _cues(tokens: list[str]) -> list[int]:
    edges = [f"^{' '.join(tokens[:1])}", f"^^{' '.join(tokens[:2])}", f"{' '.join(tokens[-2:])}$"]
    return [_hash(cue) % BUCKETS for cue in (*edges, *tokens, *map(" ".join, pairwise(tokens)))]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())
