"""Fine-tunes the span tagger on a tenant's facts, and scores either tagger on them."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from mnemoray.wire.inference import Utterance
from mnemoray.wire.training import Metrics
from models.onnx import export_int8
from models.taggers.engines import Engine
from models.taggers.span.decoding import Scores
from models.taggers.span.features import INPUTS, Featurizer, collate
from models.taggers.span.network import SpanNetwork
from models.taggers.span.tagger import load_span
from models.taggers.span.weights import BUNDLED, DETAILS, SpanConfig
from models.taggers.tuned import LOOKED_UP, SPAN_FILE
from models.token_vectors import base_tokenizer
from training.corpus_file import Example, Span
from training.loop import Descent, Stage
from training.recipe import Verdict
from training.tagger.evaluate import evaluate, is_right
from training.tagger.fit import batch_loss
from training.tagger.noise import vary

TOLERANCE = 0.02
"""How far a figure on the regression set may fall below the bundled tagger's."""
MOST_ACCEPTED_WRONG = 0.25
_HELD = {"regression_f1": "finds facts", "regression_kept": "keeps statements", "regression_skipped": "skips chatter"}
_NEW_ROW_GAIN = 30.0


def mixed_batches(
    own: Sequence[Example], corpus: Sequence[Example], size: int, draw: random.Random
) -> list[list[Example]]:
    """One epoch: the tenant's examples, and a fresh draw from the corpus so that nothing is forgotten."""
    shown = [*own, *vary(draw.sample(corpus, min(len(own), len(corpus))), draw)]
    shown.sort(key=lambda example: len(example.text.encode()) + 40 * draw.random())
    return [shown[start : start + size] for start in range(0, len(shown), size)]


def fit_span(descent: Descent, stage: Stage, own: Sequence[Example], corpus: Sequence[Example], out: Path) -> None:
    """From the bundled weights, which also know public data that an installation does not have."""
    bundled, run = SpanConfig.read(BUNDLED), descent.run
    labels = {*bundled.labels, *(span.label for example in own for span in example.spans or ())}
    torch.manual_seed(run.settings.seed)
    network = SpanNetwork(bundled.model_copy(update={"labels": tuple(sorted(labels))}))
    network.start_from(BUNDLED)
    # A new slot's row starts from nothing, and must catch up at a rate that is gentle on all the others.
    gains = torch.tensor([[1.0 if label in bundled.labels else _NEW_ROW_GAIN] for label in network.config.labels])
    nn.utils.parametrize.register_parametrization(network.label, "weight", _Scaled(gains))
    featurize, teacher, taught = Featurizer(base_tokenizer()), load_span(run.models.model_cache, BUNDLED), set(own)

    def loss_of(batch: list[Example]) -> Tensor:
        features = [featurize(example.text, example.previous) for example in batch]
        # What is kept turns on small chances, which hard labels from another mix of kinds would shift.
        kinds = torch.from_numpy(teacher.run(collate(features))[-1])
        kinds[torch.tensor([example in taught for example in batch])] = torch.nan
        with descent.autocast():
            return batch_loss(network, batch, features, kinds.to(run.device))

    size = run.settings.batch_size or 16
    descent.descend(stage, network.to(run.device), lambda draw: mixed_batches(own, corpus, size, draw), loss_of)
    nn.utils.parametrize.remove_parametrizations(network.label, "weight")
    _export(network.cpu(), out)


def score_facts(tagger: Engine, held_out: Sequence[Example], slots: Mapping[str, str], sure: float) -> Metrics:
    """A text is settled if its facts are all found, and all `sure` enough to need no reviewer."""
    readings = tagger.tag([Utterance(example.text, example.previous) for example in held_out], "", slots)
    settled = queued = wanted = found = accepted = accepted_wrong = 0
    for example, reading in zip(held_out, readings, strict=True):
        values = sum(span.label not in DETAILS for span in example.spans or ())
        spans = [Span(*op.evidence, op.target, op.action, op.subject != "user") for op in reading.operations]
        right = [is_right(example, span) for span in spans]
        taken = [is_so for is_so, op in zip(right, reading.operations, strict=True) if op.confidence >= sure]
        settled += values == len(right) == sum(taken)
        queued += len(taken) < len(right)
        wanted, found = wanted + values, found + sum(right)
        accepted, accepted_wrong = accepted + len(taken), accepted_wrong + taken.count(False)
    return {
        "facts_settled": settled / len(held_out),
        "facts_queued": queued / len(held_out),
        "facts_found": found / max(wanted, 1),
        "facts_accepted_wrong": accepted_wrong / max(accepted, 1),
        "facts_held_out": len(held_out),
    }


def score_regression(tagger: Engine, examples: Sequence[Example]) -> Metrics:
    report = evaluate(tagger, examples)
    f1 = 2 * report.precision * report.recall / (report.precision + report.recall or 1)
    return dict(zip(_HELD, (f1, report.statements_kept, 1 - report.others_kept), strict=True))


def judge_facts(candidate: Metrics, baseline: Metrics) -> Verdict:
    for name, ability in _HELD.items():
        # Against the bundled tagger and not the serving one, or small losses would add up week by week.
        if (fall := candidate[f"bundled_{name}"] - candidate[name]) > TOLERANCE:
            return Verdict(False, f"Facts: on the regression set it {ability} worse, by {100 * fall:.1f} points.")
    if (wrong := candidate["facts_accepted_wrong"]) > max(MOST_ACCEPTED_WRONG, baseline["facts_accepted_wrong"] / 2):
        return Verdict(False, f"Facts: {wrong:.1%} of those that would skip review are wrong. Check the labels.")
    if candidate["facts_found"] < baseline["facts_found"] - TOLERANCE:
        return Verdict(False, f"Facts: it finds {candidate['facts_found']:.1%}, against {baseline['facts_found']:.1%}.")
    new, old = candidate["facts_settled"], baseline["facts_settled"]
    return Verdict(new > old, f"Facts: {new:.1%} of texts are read right without review, against {old:.1%}.")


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
