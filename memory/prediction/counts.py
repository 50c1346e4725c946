"""Predicts from one person's own counts, for a tenant with no trained predictor or while the Predictor is down."""

from bisect import bisect_left

import numpy as np

from mnemoray.wire.activity import DAY_MIN, HISTORY, Timeline

_DOUBT = 3.0
"""How many events a narrower count needs to weigh as much as the broader one beneath it."""
_HOUR_MIN = 80
_HALF_WEIGHT_S = 30 * 86400


def counted_chances(events: Timeline, at_s: float, local_min: int) -> dict[str, float]:
    """From the events before `at_s`: by hour, by weekday and hour, and by what came last."""
    end = bisect_left(events.at_s, at_s)
    if not end:
        return {}
    past = slice(max(0, end - HISTORY), end)
    numbers: dict[str, int] = {}
    intents = np.array([numbers.setdefault(name, len(numbers)) for name in events.names[past]])
    minutes = np.array(events.local_min[past])
    lately = 1 / (1 + (events.at_s[end - 1] - np.array(events.at_s[past])) / _HALF_WEIGHT_S)
    apart = (minutes - local_min + DAY_MIN // 2) % DAY_MIN - DAY_MIN // 2
    hour = 1 / (1 + (apart / _HOUR_MIN) ** 4)
    weekday = minutes // DAY_MIN % 7 == local_min // DAY_MIN % 7
    last = np.concatenate([[False], intents[:-1] == intents[-1]])

    def shares(weights: np.ndarray, broader: np.ndarray, doubt: float = _DOUBT) -> np.ndarray:
        counts = np.bincount(intents, weights * lately)
        return (counts + doubt * broader) / (counts.sum() + doubt)

    overall = shares(np.ones(1), np.zeros(1), doubt=1)  # the share that is left is for an intent not seen yet
    by_hour, by_last = shares(hour, overall), shares(last, overall)
    by_both = by_hour * by_last / overall
    by_both = shares(last * hour, by_both * overall.sum() / by_both.sum())
    return dict(zip(numbers, ((shares(weekday * hour, by_hour) + 2 * by_both) / 3).tolist(), strict=True))
