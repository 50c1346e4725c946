"""Fine-tunes the span tagger on a tenant's facts, while it goes on reading the corpus as the bundled one does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from models.onnx import export_int8
from models.taggers.span.decoding import Scores
from models.taggers.span.features import INPUTS, Featurizer, collate, pad
from models.taggers.span.network import SpanNetwork
from models.taggers.span.tagger import load_span
from models.taggers.span.weights import BUNDLED, KINDS, OUTSIDE, SpanConfig
from models.taggers.tuned import LOOKED_UP, SPAN_FILE
from models.token_vectors import base_tokenizer
from training.corpus_file import Example
from training.loop import Descent, Stage
from training.tagger.evaluate import CHATTER
from training.tagger.examples import mixed_batches
from training.tagger.fit import logits_of, marked_loss

_TUNED_LAYERS = 4
"""Those below stay as bundled. Rounded to int8 anew, they alone would change one reading in 25."""
_NEW_ROW_GAIN = 20.0
_REPLAYED = 2
"""Corpus examples for each of the tenant's."""
_WORDS_HELD, _KINDS_HELD = 1.5, 5.0
_COUNTERWEIGHT = 0.3
"""In logits, on replayed chatter. A tenant's texts are nearly all statements, which alone teaches keeping more."""


def fit_span(descent: Descent, stage: Stage, own: Sequence[Example], corpus: Sequence[Example], out: Path) -> None:
    """From the bundled weights, which also know public data that an installation does not have."""
    bundled, run = SpanConfig.read(BUNDLED), descent.run
    labels = {*bundled.labels, *(span.label for example in own for span in example.spans or ())}
    torch.manual_seed(run.settings.seed)
    network = SpanNetwork(bundled.model_copy(update={"labels": tuple(sorted(labels))}))
    network.start_from(BUNDLED)
    for kept in (network.previous, network.encoder.encoder.layer[:-_TUNED_LAYERS]):
        kept.requires_grad_(False)
    # A new slot's row starts from nothing, and must catch up at a rate that is gentle on all the others.
    gains = torch.tensor([[1.0 if label in bundled.labels else _NEW_ROW_GAIN] for label in network.config.labels])
    nn.utils.parametrize.register_parametrization(network.label, "weight", _Scaled(gains))
    featurize, teacher, taught = Featurizer(base_tokenizer()), load_span(run.models.model_cache, BUNDLED), set(own)
    old_labels = [network.config.labels.index(label) for label in bundled.labels]

    def loss_of(batch: list[Example]) -> Tensor:
        features = [featurize(example.text, example.previous) for example in batch]
        with descent.autocast():
            outputs = logits_of(network, features)
        marked = [example if example in taught else replace(example, kind=None, spans=None) for example in batch]
        loss = marked_loss(outputs, marked, features, network.config)
        if replayed := [row for row, example in enumerate(batch) if example not in taught]:
            words = torch.from_numpy(pad([[1] * len(features[row].words) for row in replayed])).to(run.device) > 0
            theirs = [torch.from_numpy(a).to(run.device) for a in teacher.run(collate([features[r] for r in replayed]))]
            theirs[-1][[batch[row].kind in CHATTER for row in replayed], KINDS.index("statement")] -= _COUNTERWEIGHT
            loss = loss + _drift([logits[replayed] for logits in outputs], theirs, words, old_labels)
        return loss

    size = run.settings.batch_size or 24
    descent.descend(
        stage, network.to(run.device), lambda draw: mixed_batches(own, corpus, _REPLAYED, size, draw), loss_of
    )
    nn.utils.parametrize.remove_parametrizations(network.label, "weight")
    _export(network.cpu(), out)


def _drift(ours: list[Tensor], theirs: list[Tensor], words: Tensor, old_labels: list[int]) -> Tensor:
    """From the bundled logits. The corpus's own marks would pull it from what it learned of the public data."""
    now, then = ([logits[:, : words.shape[1]][words] for logits in side[:-1]] for side in (ours, theirs))
    every_label, now[1] = now[1], now[1][:, old_labels]
    taken_by_new_slots = (every_label.logsumexp(-1) - now[1].logsumexp(-1))[then[0].argmax(-1) != OUTSIDE]
    moved = sum((one - other).square().sum() / max(one.numel(), 1) for one, other in zip(now, then, strict=True))
    kinds_moved = nn.functional.mse_loss(ours[-1], theirs[-1])
    return _WORDS_HELD * moved + _KINDS_HELD * kinds_moved + taken_by_new_slots.sum() / len(words)


class _Scaled(nn.Module):
    gains: Tensor

    def __init__(self, gains: Tensor) -> None:
        super().__init__()
        self.register_buffer("gains", gains)

    def forward(self, weight: Tensor) -> Tensor:
        return weight * self.gains

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight / self.gains


class _LookedUp(nn.Identity):
    def __init__(self, embedding_dim: int) -> None:
        super().__init__()
        self.embedding_dim = embedding_dim


def _export(network: SpanNetwork, out: Path) -> None:
    network.encoder = network.encoder.merge_and_unload()
    width = network.encoder.config.hidden_size
    network.encoder.set_input_embeddings(_LookedUp(width))
    indexes = torch.tensor([[1, 1, 2], [1, 1, 0]])
    inputs = {name: torch.rand(2, 3, width) if name in LOOKED_UP else indexes.clone() for name in INPUTS}
    export_int8(network, inputs, Scores._fields, out / SPAN_FILE)
    (out / f"{SPAN_FILE}.lock").unlink(missing_ok=True)
    network.config.write(out)
