"""The segmenter's recipe: the bundled topic head, fine-tuned on a tenant's dialogues."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from memory.learning.samples import NOBODY, stored_samples
from mnemoray.wire import training as wire
from mnemoray.wire.inference import Turn
from models.embedder import Embedder, pooled
from models.heads import load_head, save_head
from models.segmenter import TOPIC_HEAD, HeadSegmenter
from models.settings import DEFAULT_ENCODER
from training.loop import Descent, Stage
from training.recipe import DataSet, TooLittleError, Verdict, split
from training.run import Run
from training.topics.dialogues import Dialogue, pk
from training.topics.network import Example, TopicNetwork, examples_of, weights_of
from training.topics.scripts import Scripts

LEAST, LEAST_HELD_OUT = 20, 5
TOLERANCE = 0.05
"""How far Pk on the bundled sessions may rise above the bundled head's."""
_REGRESSION_SESSIONS = 20
_MOST_MIXED_IN = 200

Encoded = list[tuple[Dialogue, Example]]


def gather(run: Run) -> DataSet[dict[str, Encoded]]:
    # Sorted, since the stored order differs from one installation to the next.
    stored = sorted(stored_samples(run.engine, run.tenant, wire.Dialogue), key=lambda pair: pair[1].turns)
    dialogues = [_dialogue(sent) for _, sent in stored]
    train, held_out = split(dialogues, [owner or "".join(sent.turns) for owner, sent in stored], run.settings.held_out)
    if len(dialogues) < LEAST or len(held_out) < LEAST_HELD_OUT:
        raise TooLittleError(
            f"Too little to train on. There are {len(dialogues)} dialogues, and {LEAST} are needed, "
            f"at least {LEAST_HELD_OUT} of them from people who are not in the rest."
        )
    embedder = Embedder(run.models.model_cache, DEFAULT_ENCODER)

    def encoded(some: Sequence[Dialogue]) -> Encoded:
        examples = examples_of(some, lambda texts: np.array([pooled(chunks) for chunks in embedder.embed(texts)]))
        return list(zip(some, examples, strict=True))

    run.log(f"Encoding {len(dialogues)} dialogues.")
    return DataSet(
        {"own": encoded(train), "bundled": encoded(_bundled(min(len(train), _MOST_MIXED_IN), seed=1))},
        {"own": encoded(held_out), "bundled": encoded(_bundled(_REGRESSION_SESSIONS, seed=2))},
        {owner for owner, _ in stored} - {NOBODY},
        run.fingerprint([train, held_out]),
    )


def fit(run: Run, data: DataSet[dict[str, Encoded]], out: Path) -> None:
    bundled, size = load_head(TOPIC_HEAD), run.settings.batch_size or 8
    threshold = bundled.pop("threshold").item()
    voters = [TopicNetwork() for _ in bundled["out.bias"]]
    for index, voter in enumerate(voters):
        voter.load_state_dict({name: torch.from_numpy(stacked[index]) for name, stacked in bundled.items()})
    examples = [example for encoded in data.train.values() for _, example in encoded]

    def batches_of(draw: random.Random) -> list[list[Example]]:
        order = draw.sample(examples, len(examples))
        return [order[start : start + size] for start in range(0, len(order), size)]

    def loss_of(batch: list[Example]) -> Tensor:
        labels = torch.cat([example.labels[1:] for example in batch] * len(voters))
        logits = torch.cat([row[1:] for voter in voters for row in voter(batch)])
        return nn.functional.binary_cross_entropy_with_logits(logits, labels)

    Descent(run).descend(Stage("topics", 8, 4e-3), nn.ModuleList(voters), batches_of, loss_of)
    save_head(weights_of(voters, threshold), out / TOPIC_HEAD.name)


def evaluate(run: Run, data: DataSet[dict[str, Encoded]], weights: Path | None) -> wire.Metrics:
    own, bundled = data.held_out["own"], data.held_out["bundled"]
    head = weights / TOPIC_HEAD.name if weights else TOPIC_HEAD
    return {
        "pk": _pk(head, own),
        "pk_without_looking": round(min(fmean(pk(d, guess) for d, _ in own) for guess in ((), range(1, 500))), 4),
        "regression_pk": _pk(head, bundled),
        "bundled_regression_pk": _pk(TOPIC_HEAD, bundled),
        "held_out": len(own),
    }


def judge(candidate: wire.Metrics, baseline: wire.Metrics) -> Verdict:
    if (rise := candidate["regression_pk"] - candidate["bundled_regression_pk"]) > TOLERANCE:
        return Verdict(False, f"Pk on the regression set rose by {rise:.3f}.")
    if candidate["pk"] > 0.9 * candidate["pk_without_looking"]:
        return Verdict(False, f"Pk {candidate['pk']:.3f} is about that of splitting never or always. Check the labels.")
    return Verdict(candidate["pk"] < baseline["pk"], f"Pk {candidate['pk']:.3f}, against {baseline['pk']:.3f}.")


def _dialogue(sent: wire.Dialogue) -> Dialogue:
    roles = sent.roles or [("user", "assistant")[index % 2] for index in range(len(sent.turns))]
    return Dialogue([Turn(*turn) for turn in zip(roles, sent.turns, strict=True)], sorted(set(sent.starts) - {0}))


def _bundled(count: int, seed: int) -> list[Dialogue]:
    scripts = [Scripts(code, {}, random.Random(seed)) for code in ("en", "zh")]
    return [session for index in range(count) if len((session := scripts[index % 2].session()).turns) > 1]


def _pk(head: Path, encoded: Encoded) -> float:
    segmenter, scores = HeadSegmenter(load_head(head)), []
    for dialogue, example in encoded:
        state, guess = b"", []
        for index, (turn, vector) in enumerate(zip(dialogue.turns, example.vectors.numpy(), strict=True)):
            starts, state = segmenter.step(state, turn.role == "user", turn.text, vector)
            guess += [index] * starts
        scores.append(pk(dialogue, guess))
    return round(fmean(scores), 4)
