"""How good a set of predictions is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from math import log
from statistics import fmean

from mnemoray.wire.training import Metrics

FLOOR = 0.001
"""The chance that an intent counts as having had, if it was given less or none."""


def score(predictions: Iterable[tuple[Mapping[str, float], str]]) -> Metrics:
    """Each is the chances by intent, and what came. Calibration is that of the first choice, in ten bins."""
    firsts, thirds, losses = [], [], []
    excess: dict[int, float] = defaultdict(float)
    for chances, answer in predictions:
        best = nlargest(3, chances, key=chances.__getitem__)
        confidence = max(chances.values(), default=0.0)
        firsts.append(answer in best[:1])
        thirds.append(answer in best)
        losses.append(-log(max(chances.get(answer, 0.0), FLOOR)))
        excess[min(int(confidence * 10), 9)] += confidence - firsts[-1]
    return {
        "top_1": round(fmean(firsts), 4),
        "top_3": round(fmean(thirds), 4),
        "log_loss": round(fmean(losses), 4),
        "calibration_error": round(sum(map(abs, excess.values())) / len(firsts), 4),
        "events": len(firsts),
    }
