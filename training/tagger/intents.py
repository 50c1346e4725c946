"""Fits a tenant's intents. They have networks of their own, so they cannot cost the tagger a fact."""

import json
import math
import random
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from scipy import sparse, stats
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from transformers import AutoModel

from mnemoray.wire.training import Metrics
from models.heads import Weights, save_head
from models.intents import BUCKETS, HEAD_FILE, MAX_CHARS, NAMES_FILE, NETWORK_FILE, IntentModel, Reader, grams, weighed
from models.onnx import export_int8
from models.taggers.span.features import pad
from models.token_vectors import base_model, token_vectors
from training.loop import Descent, Stage
from training.recipe import Verdict

TUNED_FROM = 500
"""With fewer samples only the linear head is fitted, which takes seconds, unless the job names its `epochs`."""
WHOLLY_TUNED_FROM = 3000
"""With fewer, tuning only the top layers at twice the rate does as well in half the time."""
_TOP_LAYERS = 4
_VECTOR_SCALE = 1.5
_MARGIN_TO_LOGIT = 5.0
_COSINE_TO_LOGIT = 20.0
_TOKENS_HIDDEN = 0.08
_BY_LUCK = 0.01
_LEAST_CHANCE = 1e-4
_USUAL_SHARPNESS, _USUAL_TUNED_SHARPNESS, _DOUBT = 1.6, 0.6, 4.0
"""A few held-out samples, all read right, would vouch for any confidence, so sharpness is held near the usual."""


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    intent: str


class IntentNetwork(nn.Module):
    """The base encoder's layers, and a direction for each intent."""

    def __init__(self, directions: np.ndarray) -> None:
        super().__init__()
        # Dropout is slow on a CPU; hiding tokens does its job.
        self.base = AutoModel.from_pretrained(
            base_model(), attn_implementation="eager", hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.base.pooler = self.base.embeddings.word_embeddings = None
        self.directions = nn.Parameter(torch.tensor(directions, dtype=torch.float32))

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        padding = (mask == 0)[:, None, None, :] * -1e4
        states = self.base.encoder(self.base.embeddings(inputs_embeds=inputs), attention_mask=padding)[0]
        vectors = nn.functional.normalize((states * mask.unsqueeze(-1)).sum(1), dim=-1)
        return _COSINE_TO_LOGIT * vectors @ nn.functional.normalize(self.directions, dim=-1).T


def fit_intents(
    descent: Descent, stage: Stage, reader: Reader, train: Sequence[Labelled], held_out: Sequence[Labelled], out: Path
) -> None:
    names, texts = sorted({sample.intent for sample in train}), [sample.text for sample in train]
    rows = {name: row for row, name in enumerate(names)}
    labels, vectors = np.array([rows[sample.intent] for sample in train]), reader.vectors(texts)
    descent.run.log(f"Intents: fitting the head for {len(names)} intents on {len(train)} samples.")
    head = _linear_head(texts, vectors, labels)
    out.mkdir()
    (out / NAMES_FILE).write_text(json.dumps(names))
    tuned = len(train) >= TUNED_FROM or descent.run.settings.epochs
    if tuned:
        # Starting from the frozen encoder's own answer keeps the first steps from wrecking it.
        means = np.array([vectors[labels == row].mean(axis=0) for row in range(len(names))])
        network = IntentNetwork(means - means.mean(axis=0)).to(descent.run.device)
        if len(train) < WHOLLY_TUNED_FROM:
            network.base.requires_grad_(False).encoder.layer[-_TOP_LAYERS:].requires_grad_(True)
            stage = replace(stage, learning_rate=2 * stage.learning_rate)
        _tune(descent, stage, network, [reader.featurize(text[:MAX_CHARS]).tokens for text in texts], labels)
        example = {"inputs": torch.ones(2, 3, vectors.shape[1]), "mask": torch.tensor([[1, 1, 1], [1, 1, 0]])}
        export_int8(network.cpu(), example, ["logits"], out / NETWORK_FILE)
        (out / f"{NETWORK_FILE}.lock").unlink(missing_ok=True)
    usual = _USUAL_TUNED_SHARPNESS if tuned else _USUAL_SHARPNESS
    save_head(head | {"sharpness": np.array([usual])}, out / HEAD_FILE)
    if known := [sample for sample in held_out if sample.intent in rows]:
        logits = IntentModel(out, reader).logits([sample.text for sample in known])
        sharpness, loss = calibrated(logits, [rows[sample.intent] for sample in known], usual)
        save_head(head | {"sharpness": np.array([sharpness])}, out / HEAD_FILE)
        if not tuned:
            descent.run.report(stage.progress[1], loss)


def score_intents(model: IntentModel | None, held_out: Sequence[Labelled]) -> Metrics:
    """`intent_luck` is the chance that always guessing the commonest intent does as well on so many samples."""
    right, own_chance = np.zeros(len(held_out), bool), np.zeros(len(held_out))
    if model:
        chances = model.chances([sample.text for sample in held_out])
        is_own = np.array([sample.intent for sample in held_out])[:, None] == np.array(model.names)
        right, own_chance = is_own[np.arange(len(held_out)), chances.argmax(axis=1)], (chances * is_own).sum(axis=1)
    commonest = max(Counter(sample.intent for sample in held_out).values()) / len(held_out)
    return {
        "intent_accuracy": right.mean(),
        "intent_log_loss": -np.log(own_chance.clip(_LEAST_CHANCE)).mean(),
        "intent_luck": stats.binom.sf(right.sum() - 1, len(right), commonest),
        "intent_held_out": len(held_out),
    }


def judge_intents(candidate: Metrics, baseline: Metrics) -> Verdict:
    new, old = candidate["intent_accuracy"], baseline["intent_accuracy"]
    if candidate["intent_luck"] > _BY_LUCK:
        return Verdict(False, f"Intents: {new:.1%} right could be luck. Check the labels, or send more samples.")
    # By the hit rate alone, a version that was once lucky on these samples would keep out every better one.
    noise = math.sqrt(old * (1 - old) / candidate["intent_held_out"])
    ours, theirs = candidate["intent_log_loss"], baseline["intent_log_loss"]
    better = new > old or (new >= old - noise and ours < theirs)
    return Verdict(better, f"Intents: {new:.1%} right at a log loss of {ours:.3f}, against {old:.1%} at {theirs:.3f}.")


def _linear_head(texts: Sequence[str], vectors: np.ndarray, labels: np.ndarray) -> Weights:
    found = [grams(text) for text in texts]
    columns = np.concatenate([buckets for buckets, _ in found])
    rarity = 1 + np.log((1 + len(texts)) / (1 + np.bincount(columns, minlength=BUCKETS)))
    values = np.concatenate([weighed(counts, rarity[buckets]) for buckets, counts in found])
    starts = np.cumsum([0, *(len(buckets) for buckets, _ in found)])
    by_gram = sparse.csr_matrix((values, columns, starts), (len(texts), BUCKETS))
    with warnings.catch_warnings(action="ignore"):  # it stops early on purpose
        svm = LinearSVC(C=0.5, dual=True, tol=0.02, max_iter=100, random_state=0)
        svm.fit(sparse.hstack([by_gram, _VECTOR_SCALE * vectors], "csr"), labels)
    weights, bias = svm.coef_ * _MARGIN_TO_LOGIT, svm.intercept_ * _MARGIN_TO_LOGIT
    if len(weights) == 1:  # two intents share one plane
        weights, bias = np.vstack([-weights, weights]), np.hstack([-bias, bias])
    return {
        "grams": weights[:, :BUCKETS].T,
        "vector": weights[:, BUCKETS:].T * _VECTOR_SCALE,
        "bias": bias,
        "rarity": rarity,
    }


def _tune(descent: Descent, stage: Stage, network: IntentNetwork, tokens: list[list[int]], labels: np.ndarray) -> None:
    size, device = descent.run.settings.batch_size or 32, descent.run.device

    def batches_of(draw: random.Random) -> list[list[int]]:
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index]) + 2 * draw.random())
        return [order[start : start + size] for start in range(0, len(order), size)]

    def loss_of(batch: list[int]) -> Tensor:
        inputs = torch.from_numpy(token_vectors()[pad([tokens[index] for index in batch])])
        mask = torch.from_numpy(pad([[1] * len(tokens[index]) for index in batch]))
        mask[:, 1:] *= torch.rand(mask[:, 1:].shape) > _TOKENS_HIDDEN
        with descent.autocast():
            logits = network(inputs.to(device), mask.to(device))
        return nn.functional.cross_entropy(logits.float(), torch.from_numpy(labels[batch]).to(device))

    descent.descend(stage, network, batches_of, loss_of)


def calibrated(logits: np.ndarray, labels: list[int], usual: float) -> tuple[float, float]:
    """The inverse temperature at which confidence matches the held-out samples, and their mean loss at it."""

    def loss(sharpness: float) -> float:
        return -float(log_softmax(logits * sharpness, axis=1)[np.arange(len(labels)), labels].sum())

    best = minimize_scalar(lambda s: loss(s) + _DOUBT * math.log(s / usual) ** 2, bounds=(0.05, 4), method="bounded")
    return float(best.x), loss(best.x) / len(labels)
