"""What a model needs in order to be trained by a job.

A recipe is a module, named in `RECIPES`, with four functions. `runner.run_job` calls them in this order:

    gather(run) -> DataSet               reads the tenant's data through `run.engine`, and splits it
    fit(run, data, out) -> None          writes the candidate's files into the folder `out`
    evaluate(run, data, weights) -> dict scores a folder of such files on `data.held_out`; None is the bundled model
    judge(candidate, baseline) -> Verdict  compares two results of `evaluate`

`gather` raises `TooLittleError` to say why there is nothing to train on, and must leave out everyone for whom
`memory.learning.access.consenting` gives None. `fit` calls `run.report` at each step, which raises if the job was
cancelled, and `run.save_checkpoint` now and then; it starts from `run.load_checkpoint()` if there is one. Nobody's
words may go into a file, a log line or a metric's name.

`training.loop.Descent` is a training loop that does all this.

The runner does the rest: it registers the version, promotes it, and withdraws every version that learned from somebody
who has since left. Serving code asks `memory.learning.registry.serving`, and loads by `models.versions.Versions`.
Only a job's own process imports a recipe, so it may import torch. A test calls `runner.run_next`, without Ray.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from mnemoray.wire.training import Metrics, Model
from training.run import Run

T = TypeVar("T")

LEAST_HELD_OUT, MOST_HELD_OUT = 15, 400
RECIPES: dict[Model, str] = {
    "tagger": "training.tagger.recipe",
    "segmenter": "training.topics.recipe",
    "predictor": "training.predictor.recipe",
}


class TooLittleError(Exception):
    """The message is the job's `reason`, so it says what is lacking and how to supply it."""


@dataclass(frozen=True)
class DataSet(Generic[T]):
    train: T
    held_out: T
    owners: Collection[str]
    """The epochs of all whom the weights will have learned from, in this fit or in those that it builds on."""
    fingerprint: str
    """From `Run.fingerprint`. A checkpoint is resumed only on the same data."""


@dataclass(frozen=True)
class Verdict:
    better: bool
    reason: str


class Recipe(Protocol):
    def gather(self, run: Run) -> DataSet[Any]: ...

    def fit(self, run: Run, data: DataSet[Any], out: Path) -> None: ...

    def evaluate(self, run: Run, data: DataSet[Any], weights: Path | None) -> Metrics: ...

    def judge(self, candidate: Metrics, baseline: Metrics) -> Verdict: ...


def holds_out(group: str, share: float) -> bool:
    """By the group alone, so that no later job judges a version on what that version learned from."""
    return _place(group) < share


def split(items: Sequence[T], groups: Sequence[str], share: float) -> tuple[list[T], list[T]]:
    """To train on, and held out. Whole groups are held out in the order of their hashes, which later jobs share.

    A group that would be most of the held-out side comes last: one person's habits would decide every promotion.
    """
    sizes, count = Counter(groups), 0
    wanted = min(max(share * len(items), LEAST_HELD_OUT), MOST_HELD_OUT)
    held = set()
    for group in sorted(sizes, key=lambda name: (sizes[name] > wanted / 2, _place(name))):
        if count < wanted and count + sizes[group] <= len(items) / 2:
            held.add(group)
            count += sizes[group]
    pairs = list(zip(items, groups, strict=True))
    return [item for item, group in pairs if group not in held], [item for item, group in pairs if group in held]


def _place(group: str) -> float:
    """From 0 to 1."""
    return int.from_bytes(hashlib.sha256(group.encode(errors="replace")).digest()[:6]) / 2**48
