"""From the network's logits for one window to labelled spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mnemoray.wire.inference import Action
from models.taggers.span.weights import ACTIONS, BEGIN, INSIDE, KINDS, OUTSIDE
from models.taggers.words import MASK, Range

_EAGERNESS = 0.4
"""Log odds in favour of a span, because a doubtful value can still go to review and a missed one cannot."""
_HEADLESS, _SPLIT = 3.0, 2.0
_BARE_EDGES = frozenset(",.;:!?，。；：！？、")


class Scores(NamedTuple):
    boundary: np.ndarray
    label: np.ndarray
    action: np.ndarray
    other: np.ndarray
    kind: np.ndarray


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    label: str
    action: Action
    other: bool
    signals: tuple[float, ...]
    """Log odds of: being a span, its label, its action, whose it is, its edges, and the window's telling something."""


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def find_spans(text: str, words: Sequence[Range], scores: Scores, labels: Sequence[str]) -> Iterator[Found]:
    boundary = softmax(scores.boundary[: len(words)])
    boundary[[bool(MASK.fullmatch(text, *word)) for word in words]] = np.eye(3)[OUTSIDE]
    kinds = softmax(scores.kind)
    telling = kinds[KINDS.index("statement")] + kinds[KINDS.index("forget")]
    for first, stop in _runs(text, words, boundary, softmax(scores.label[: len(words)])):
        inside = 1 - boundary[first:stop, OUTSIDE]
        label, action, other = (
            np.average(softmax(logits[first:stop]), axis=0, weights=inside)
            for logits in (scores.label, scores.action, scores.other)
        )
        edges = [boundary[first, BEGIN], *boundary[first + 1 : stop, INSIDE], *(1 - boundary[stop : stop + 1, INSIDE])]
        chances = np.clip([inside.mean(), label.max(), action.max(), other.max(), min(edges), telling], 1e-3, 1 - 1e-3)
        yield Found(
            words[first][0],
            words[stop - 1][1],
            labels[int(label.argmax())],
            ACTIONS[action.argmax()],
            bool(other.argmax()),
            tuple(np.log(chances / (1 - chances)).tolist()),
        )


def _best_path(boundary: np.ndarray, labels: np.ndarray) -> list[int]:
    """Viterbi. A span must begin before it goes on, and two neighbours with one label are seldom two spans."""
    alike = np.sum(labels * np.roll(labels, 1, axis=0), axis=1)
    scores, paths = np.array([0.0, -np.inf, -np.inf]), []
    for chances, same in zip(np.log(boundary + 1e-9), alike, strict=True):
        moves = np.zeros((3, 3))
        moves[:, OUTSIDE] = -_EAGERNESS
        moves[OUTSIDE, INSIDE] = -_HEADLESS
        moves[BEGIN:, BEGIN] = -_SPLIT * same
        totals = scores[:, None] + moves + chances
        scores = totals.max(axis=0)
        paths.append(totals.argmax(axis=0))
    path = [int(scores.argmax())]
    for before in reversed(paths):
        path.append(int(before[path[-1]]))
    return path[-2::-1]


def _runs(text: str, words: Sequence[Range], boundary: np.ndarray, labels: np.ndarray) -> Iterator[Range]:
    runs: list[list[int]] = []
    for index, state in enumerate(_best_path(boundary, labels)):
        if state == INSIDE and runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        elif state != OUTSIDE:
            runs.append([index])
    for run in runs:
        solid = [index for index in run if text[slice(*words[index])] not in _BARE_EDGES]
        if any(text[words[index][0]].isalnum() for index in solid):
            yield solid[0], solid[-1] + 1
