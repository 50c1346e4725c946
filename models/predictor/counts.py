"""A person's earlier events, counted by how much each one's circumstances resemble those of a given moment."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mnemoray.wire.activity import DAY_MIN, HISTORY

FEATURES = 2 * 25
"""A share and a count for each way of weighing."""
_NEVER_H = 24.0 * 365
_SAME_GAP_EDGES_H = (0.25, 1.5, 4.0, 12.0)


class Moments(NamedTuple):
    """Events, or times to predict for, each with what led up to it."""

    at_h: np.ndarray
    local_min: np.ndarray
    past: np.ndarray
    """How many events came strictly before it."""
    last: np.ndarray
    """The intent of the latest of those, or -1."""
    before_last: np.ndarray
    gap_h: np.ndarray

    def part(self, rows: slice | np.ndarray) -> "Moments":
        return Moments(*(column[rows] for column in self))


def moments(at_s: np.ndarray, local_min: np.ndarray, event_at_s: np.ndarray, intents: np.ndarray) -> Moments:
    past = np.searchsorted(event_at_s, at_s)
    padded = np.concatenate([[-1, -1], intents]).astype(np.int32)
    gap_h = np.minimum((at_s - np.concatenate([[-np.inf], event_at_s])[past]) / 3600, _NEVER_H)
    return Moments(at_s / 3600, local_min.astype(np.int32), past, padded[past + 1], padded[past], gap_h)


def count(now: Moments, events: Moments, is_candidate: np.ndarray) -> np.ndarray:
    """(moments, candidates, features). `is_candidate` is (events, candidates + 1); its last column is all ones."""
    first, end = max(0, int(now.past.min()) - HISTORY), int(now.past.max())
    places = np.arange(first, end)
    events, is_candidate = events.part(places), is_candidate[places]
    back = (now.past[:, None] - places).astype(np.float32)
    seen = ((back > 0) & (back <= HISTORY)).astype(np.float32)
    sums = np.stack([weights @ is_candidate for weights in _weights(now, events, back, seen)], axis=-1)
    counts, totals = sums[:, :-1], sums[:, -1:]
    overall = (counts[..., :1] + 0.1) / (totals[..., :1] + 1)
    shares = (counts + 2 * overall) / (totals + 2)
    return np.concatenate([np.log(shares) / 3 + 0.7, np.log1p(counts) / 2], axis=-1)


def _weights(now: Moments, then: Moments, back: np.ndarray, seen: np.ndarray) -> Iterator[np.ndarray]:
    def same(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        return (ours[:, None] == theirs).astype(np.float32)

    age_d = np.maximum((now.at_h[:, None] - then.at_h).astype(np.float32) / 24, 0)
    day, their_day = now.local_min // DAY_MIN, then.local_min // DAY_MIN
    apart = np.abs((now.local_min % DAY_MIN)[:, None] - then.local_min % DAY_MIN).astype(np.float32)
    apart_h = np.minimum(apart, DAY_MIN - apart) / 60
    lately = seen / (1 + age_d / 30)
    fresh = seen / (1 + np.square(age_d / 7))
    minute, hour, hours = (1 / (1 + np.square(np.square(apart_h / width))) for width in (0.4, 1.3, 3.0))
    weekday, kind_of_day = same(day % 7, their_day % 7), same(day % 7 > 4, their_day % 7 > 4)
    last = same(now.last, then.last) * lately
    gap = same(np.digitize(now.gap_h, _SAME_GAP_EDGES_H), np.digitize(then.gap_h, _SAME_GAP_EDGES_H))
    last_two = last * same(now.before_last, then.before_last)

    yield from (seen, fresh, seen * (age_d < 1), seen * same(day, their_day), seen / (1 + np.square(back / 3)))
    yield from (lately * minute, lately * hour, lately * hours, fresh * hour)
    yield from (lately * kind_of_day * minute, lately * kind_of_day * hour, lately * kind_of_day * hours)
    yield from (lately * weekday, lately * weekday * hour, lately * weekday * hours)
    yield from (last, last * gap, last * hour, last * gap * hours, last * fresh, last_two, last_two * hours)
    yield from (lately * gap, lately * gap * hour, lately * gap * hours * kind_of_day)
