"""Turns a person's activity into the network's inputs. Nothing at or after a moment reaches that moment's row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mnemoray.wire.activity import DAY_MIN, HISTORY, WEEK_MIN, Activity
from models.predictor import counts

STEPS = 32
WINDOW_H = 7 * 24
OWN_CANDIDATES, COMMON_CANDIDATES = 24, 12
DOMAINS = ("general", "health", "finance", "work", "study")
PADDING, OTHER, UNSHARED = 0, 1, 2
"""Tokens: no step; any intent that is not a candidate; an intent that too few people have for it to be learnt."""
FIRST_INTENT = 3 + len(DOMAINS)
CANDIDATE_FEATURES, MOMENT_FEATURES, STEP_FEATURES = counts.FEATURES + 5, 19, 11
_HABIT_WITHIN_MIN = 45
_BLOCK = 64


class Inputs(NamedTuple):
    """One row for each moment. The last candidate of a row stands for every intent that is not listed."""

    moment: np.ndarray
    steps: np.ndarray
    step_tokens: np.ndarray
    step_candidates: np.ndarray
    """Which candidate each step is, or -1."""
    candidates: np.ndarray
    candidate_tokens: np.ndarray


class Vocabulary:
    """The intents that a tenant's people have in common. `common` may be offered to somebody who never had them."""

    def __init__(self, intents: Sequence[str], common: Sequence[str]) -> None:
        self.intents, self.common = list(intents), list(common)
        self._tokens = {intent: FIRST_INTENT + place for place, intent in enumerate(intents)}

    def token(self, intent: str) -> int:
        return self._tokens.get(intent, UNSHARED)


class Reader:
    """One person's activity, ready to be read as of any moment."""

    def __init__(self, activity: Activity, vocabulary: Vocabulary) -> None:
        self._activity, self._vocabulary = activity, vocabulary
        events, memories = activity.events, activity.memories
        self.names = list(dict.fromkeys([*vocabulary.common, *events.names]))
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self._tokens = np.array([*map(vocabulary.token, self.names), PADDING])
        self._at_s = np.array(events.at_s, float)
        self._intents = np.array([self.numbers[name] for name in events.names], int)
        self._events = counts.moments(self._at_s, np.array(events.local_min, int), self._at_s, self._intents)
        domains = [UNSHARED + 1 + (DOMAINS.index(name) if name in DOMAINS else 0) for name in memories.names]
        order = np.argsort(at_s := np.array([-np.inf, *events.at_s, *memories.at_s]), kind="stable")
        self._step_at_s = at_s[order]
        self._step_min = np.array([0, *events.local_min, *memories.local_min])[order]
        self._step_tokens = np.array([PADDING, *self._tokens[self._intents], *domains])[order]
        self._step_intents = np.array([-2, *self._intents, *[-2] * len(domains)])[order]

    def read_all(self, at_s: Sequence[float], local_min: Sequence[int]) -> Iterator[tuple[Inputs, np.ndarray]]:
        """In blocks of rows, each with its candidates as places in `names`, or -1."""
        for start in range(0, len(at_s), _BLOCK):
            yield self.read(np.array(at_s[start : start + _BLOCK]), np.array(local_min[start : start + _BLOCK]))

    def read(self, at_s: np.ndarray, local_min: np.ndarray) -> tuple[Inputs, np.ndarray]:
        now = counts.moments(at_s, local_min, self._at_s, self._intents)
        chosen = self._choose(now.past)
        used, columns = np.unique(chosen, return_inverse=True)
        is_used = np.column_stack([self._intents[:, None] == used, np.ones(len(self._intents))]).astype(np.float32)
        counted = np.take_along_axis(
            counts.count(now, self._events, is_used), columns.reshape(*chosen.shape, 1), axis=1
        )
        places = np.maximum(np.searchsorted(self._step_at_s, at_s)[:, None] + np.arange(-STEPS, 0), 0)
        age_h = np.minimum((at_s[:, None] - self._step_at_s[places]) / 3600, 2 * WINDOW_H)
        places = np.where(age_h <= WINDOW_H, places, 0)
        matches = self._step_intents[places][:, :, None] == chosen[:, None, :]
        since_h = np.where(matches, age_h[..., None], 2 * WINDOW_H).min(axis=1)
        own = [_log_hours(since_h), chosen == now.last[:, None], chosen == now.before_last[:, None]]
        tokens = self._tokens[chosen]
        tokens[:, -1] = OTHER
        inputs = Inputs(
            _describe_moments(now),
            _describe_steps(self._step_min[places], age_h, local_min) * (places > 0)[..., None],
            self._step_tokens[places],
            np.where(matches.any(axis=2), matches.argmax(axis=2), -1),
            np.dstack([counted, *own, *self._habits(at_s, local_min, chosen)]).astype(np.float32),
            tokens,
        )
        return inputs, chosen

    def _choose(self, pasts: np.ndarray) -> np.ndarray:
        """The common intents, and those that the person has had most and last."""
        rows = []
        for past in pasts:
            earlier = self._intents[max(0, past - HISTORY) : past].tolist()
            own = dict.fromkeys([*earlier[-OWN_CANDIDATES // 3 :], *dict(Counter(earlier).most_common())])
            rows.append(list(dict.fromkeys([*range(len(self._vocabulary.common)), *list(own)[:OWN_CANDIDATES]])))
        width = max(map(len, rows)) + 1
        return np.array([row + [-1] * (width - len(row)) for row in rows])

    def _habits(self, at_s: np.ndarray, local_min: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Whether each candidate was a known habit by then, and whether it was due."""
        found = np.zeros((2, *chosen.shape), bool)
        for habit in self._activity.habits:
            known = (chosen == self.numbers.get(habit.intent, -2)) & (at_s > habit.known_at_s)[:, None]
            apart = (local_min[:, None] - np.array(habit.minutes) + _HABIT_WITHIN_MIN) % WEEK_MIN
            found |= [known, known & (apart <= 2 * _HABIT_WITHIN_MIN).any(axis=1, keepdims=True)]
        return found


def joined(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """One input of several blocks of rows, which differ in how many candidates they have."""
    shape = sum(map(len, blocks)), max(block.shape[1] for block in blocks), *blocks[0].shape[2:]
    whole, start = np.full(shape, PADDING, blocks[0].dtype), 0
    for block in blocks:
        whole[start : start + len(block), : block.shape[1]] = block
        start += len(block)
    return whole


def _describe_moments(now: counts.Moments) -> np.ndarray:
    weekday = np.eye(7)[now.local_min // DAY_MIN % 7]
    experience = np.log1p(np.minimum(now.past, HISTORY)) / 3 - 1.5
    gap = [_log_hours(now.gap_h), now.gap_h < 0.25, now.gap_h < 1.5]
    return np.column_stack([*_waves(now.local_min, 4), weekday, *gap, experience]).astype(np.float32)


def _describe_steps(step_min: np.ndarray, age_h: np.ndarray, local_min: np.ndarray) -> np.ndarray:
    apart, day = local_min[:, None] - step_min, step_min // DAY_MIN
    today = day == local_min[:, None] // DAY_MIN
    columns = [*_waves(step_min, 2), *_waves(apart, 2), _log_hours(age_h), today, day % 7 > 4]
    return np.dstack(columns).astype(np.float32)


def _waves(minutes: np.ndarray, harmonics: int) -> list[np.ndarray]:
    angle = (minutes % DAY_MIN * (2 * np.pi / DAY_MIN)).astype(np.float32)
    return [wave(angle * harmonic) for harmonic in range(1, harmonics + 1) for wave in (np.sin, np.cos)]


def _log_hours(hours: np.ndarray) -> np.ndarray:
    return np.log(hours + 0.25) / 3 - 0.7
