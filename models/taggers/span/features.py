"""Turns text into the network's input, the same way for training and serving."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from opencc import OpenCC
from tokenizers import Tokenizer

from models.taggers.words import HAN, Range, split_words

INPUTS = ("tokens", "segments", "first", "last", "glyphs", "places")
PREVIOUS_TOKENS = 32
MAX_TOKENS = 440

_HAN = re.compile(f"[{HAN}]")
_FUSED = re.compile(f"([在的了和对到])([{HAN}]{{2,}})")
_CAPITALS = re.compile(r"\b[A-Z]{5,}\b|\b[A-Z']{2,}(?: [A-Z']+\b){2,}")
_SIMPLIFIED = OpenCC("t2s")


@dataclass(frozen=True, slots=True)
class Features:
    """One window. The heads label words rather than pieces, because a Chinese piece can straddle a value's edge."""

    words: list[Range]
    tokens: list[int]
    segments: list[int]
    """0 is padding, 1 the text and 2 the turn before."""
    first: list[int]
    last: list[int]
    """Each word's first and last token."""
    glyphs: list[int]
    """Each word's own entry in the vocabulary, which tells apart the characters of one piece."""
    places: list[int]
    """Whether the word begins its piece (1), ends it (2), both or neither."""


class Featurizer:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a typed "</s>" stays text
        self._open, self._close = self._tokenizer.encode("").ids

    def __call__(self, text: str, previous: str | None = None) -> Features:
        plain = _normalise(text)
        pieces = list(self._pieces(plain))
        ids, offsets = [token for token, _ in pieces], [place for _, place in pieces]
        words = split_words(text)
        owner = [0] * len(text)
        for index, (start, end) in enumerate(offsets):
            owner[start:end] = [index] * (end - start)
        if len(ids) > MAX_TOKENS:  # only noise has so many pieces to a word: its first stands for it
            kept = sorted({owner[start] for start, _ in words})[:MAX_TOKENS]
            owner = np.maximum(np.searchsorted(kept, owner, "right") - 1, 0).tolist()
            ids, offsets = [ids[i] for i in kept], [offsets[i] for i in kept]
        if not ids:
            words = []
        first, last, glyphs, places = [], [], [], []
        for start, end in words:
            head, tail = owner[start], owner[end - 1]
            first.append(head + 1)
            last.append(tail + 1)
            glyphs.append((_HAN.match(plain[start]) and self._tokenizer.token_to_id(plain[start])) or ids[head])
            places.append((offsets[head][0] >= start) + 2 * (offsets[tail][1] <= end))
        tokens = [self._open, *ids, self._close]
        before = self._previous(previous) if previous else []
        return Features(words, tokens + before, [1] * len(tokens) + [2] * len(before), first, last, glyphs, places)

    def _pieces(self, text: str) -> Iterator[tuple[int, Range]]:
        """A few pieces fuse a particle to a name ("在北京"). They are too rare to learn, so they are taken apart."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        for token, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
            fused = _FUSED.fullmatch(text, start, end)
            parts = [self._tokenizer.token_to_id(part) for part in fused.groups()] if fused else [None]
            if None in parts:
                yield token, (start, end)
            else:
                yield from zip(parts, [(start, start + 1), (start + 1, end)], strict=True)

    def _previous(self, text: str) -> list[int]:
        """A turn's question comes last, so its end is what a short answer needs."""
        pieces = self._tokenizer.encode(_normalise(text[-8 * PREVIOUS_TOKENS :]), add_special_tokens=False)
        return [*pieces.ids[-PREVIOUS_TOKENS:], self._close]


def pad(rows: Sequence[Sequence[int]], value: int = 0) -> np.ndarray:
    array = np.full((len(rows), max(1, *map(len, rows))), value, np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def collate(batch: Sequence[Features]) -> dict[str, np.ndarray]:
    return {name: pad([getattr(features, name) for features in batch]) for name in INPUTS}


def evened(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """An export gives all its inputs one length."""
    width = max(array.shape[1] for array in inputs.values())
    return {name: np.pad(array, ((0, 0), (0, width - array.shape[1]))) for name, array in inputs.items()}


def by_length(features: Sequence[Features], tokens: int) -> Iterator[list[int]]:
    """The indices of batches of like length, each of at most `tokens` with its padding."""
    batch: list[int] = []
    for index in sorted(range(len(features)), key=lambda i: len(features[i].tokens)):
        if batch and (len(batch) + 1) * len(features[index].tokens) > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _normalise(text: str) -> str:
    """Simplified characters and no shouting, with every offset left where it was."""
    if text.isupper():
        text = "".join(char.lower()[0] for char in text)
    text = _CAPITALS.sub(lambda shout: shout[0].lower(), text).replace("’", "'")
    return _HAN.sub(lambda char: _simplify(char[0]), text).encode(errors="replace").decode()


@lru_cache(maxsize=16_384)
def _simplify(char: str) -> str:
    return _SIMPLIFIED.convert(char)[0]
