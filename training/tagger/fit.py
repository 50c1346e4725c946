"""Fits the bundled span tagger. A tenant's own is fitted with the same loss, in tuning.py."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.settings import DEFAULT_ENCODER
from models.taggers.span.features import Features, Featurizer, by_length, collate, pad
from models.taggers.span.network import SpanNetwork
from models.taggers.span.weights import ACTIONS, BEGIN, DETAILS, INSIDE, KINDS, OUTSIDE, SpanConfig, base_folder
from training.corpus_file import Example
from training.tagger.noise import vary

_UNKNOWN = -100
_LOSS_WEIGHTS = (2.0, 1.0, 1.0, 1.0, 0.7)


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 14
    learning_rate: float = 1e-3
    batch_tokens: int = 512
    rank: int = 48
    seed: int = 0
    base: str = DEFAULT_ENCODER
    start: Path | None = None
    """Weights of the same rank to begin with, such as the bundled ones; otherwise the bare base."""
    bfloat16: bool = True
    """Faster on a GPU or a CPU with AVX512-bf16 or AMX, and much slower on other CPUs."""
    device: str = "cpu"


@dataclass(frozen=True, slots=True)
class Progress:
    epoch: int
    done: float
    """The share of the whole run."""
    loss: float


def fit(
    examples: Sequence[Example],
    recipe: Recipe,
    on_progress: Callable[[Progress], None] = lambda _: None,
    checkpoint: Path | None = None,
) -> SpanNetwork:
    """An epoch shows one copy of each phrasing. The slots are those that the examples have.

    `checkpoint` is written after each epoch and resumed if it exists. Raise from `on_progress` to cancel.
    """
    torch.manual_seed(recipe.seed)
    network = SpanNetwork(_config(examples, recipe))
    if recipe.start:
        network.start_from(recipe.start)
    network.to(recipe.device)
    for layer in network.modules():
        if recipe.bfloat16 and isinstance(layer, LoraLayer):  # spares autocast two copies in each layer and step
            layer.get_base_layer().bfloat16()
            layer.cast_input_dtype_enabled = False
    weights = network.trained()
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    finished = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, recipe.device, weights_only=True)
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        finished = saved["epochs"]

    featurize = Featurizer(base_folder(network.config) / "tokenizer.json")
    phrasings = defaultdict(list)
    for example in examples:
        phrasings[example.phrasing or example.text].append(example)
    for epoch in range(finished, recipe.epochs):
        draw = random.Random(f"{recipe.seed}/{epoch}")
        shown = vary([draw.choice(copies) for copies in phrasings.values()], draw)
        features = [featurize(example.text, example.previous) for example in shown]
        batches = list(by_length(features, recipe.batch_tokens))
        draw.shuffle(batches)
        for step, batch in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / recipe.epochs
            inputs = [features[i] for i in batch]
            with torch.autocast(torch.device(recipe.device).type, torch.bfloat16, recipe.bfloat16):
                outputs = logits_of(network, inputs)
            loss = marked_loss(outputs, [shown[i] for i in batch], inputs, network.config)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(done / 0.03, (1.02 - done) / 0.7, 1)
            optimizer.step()
            optimizer.zero_grad()
            on_progress(Progress(epoch, done, loss.item()))
        if checkpoint:
            draft = checkpoint.with_suffix(".draft")
            torch.save({"weights": weights, "optimizer": optimizer.state_dict(), "epochs": epoch + 1}, draft)
            draft.replace(checkpoint)
    fitted = SpanNetwork(network.config)  # with the base at its full precision again
    fitted.load_state_dict(weights, strict=False)
    return fitted.to(recipe.device).eval()


def _config(examples: Sequence[Example], recipe: Recipe) -> SpanConfig:
    labels = {span.label for example in examples for span in example.spans or ()} | set(DETAILS)
    return SpanConfig(base=recipe.base, rank=recipe.rank, labels=tuple(sorted(labels)))


def logits_of(network: SpanNetwork, features: list[Features]) -> list[Tensor]:
    inputs = {name: torch.from_numpy(array).to(network.previous.device) for name, array in collate(features).items()}
    return [logits.float() for logits in network(**inputs)]


def marked_loss(outputs: list[Tensor], examples: list[Example], features: list[Features], config: SpanConfig) -> Tensor:
    rows = [_targets(*pair, config) for pair in zip(examples, features, strict=True)]
    total = outputs[0].new_zeros(())
    for logits, column, weight in zip(outputs, zip(*rows, strict=True), _LOSS_WEIGHTS, strict=True):
        targets = torch.from_numpy(pad(column, _UNKNOWN)).to(logits.device).flatten()
        summed = cross_entropy(logits.flatten(0, -2), targets, reduction="sum", label_smoothing=0.02)
        total = total + weight * summed / (targets != _UNKNOWN).sum().clamp(min=16)
    return total


def _targets(example: Example, features: Features, config: SpanConfig) -> tuple[list[int], ...]:
    count = len(features.words)
    boundary = [_UNKNOWN if example.spans is None else OUTSIDE] * count
    label, action, other = ([_UNKNOWN] * count for _ in range(3))
    for span in example.spans or ():
        covered = [i for i, (start, end) in enumerate(features.words) if start < span.end and end > span.start]
        for i in covered:
            boundary[i], label[i] = BEGIN if i == covered[0] else INSIDE, config.labels.index(span.label)
            if span.label not in DETAILS:
                action[i], other[i] = ACTIONS.index(span.action), int(span.other)
    kind = KINDS.index(example.kind) if example.kind else _UNKNOWN
    return boundary, label, action, other, [kind]
