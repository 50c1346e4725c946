"""Fine-tunes the generative tagger: a LoRA adapter, trained to write what constrained decoding would."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor

from models.taggers.generative import GenerativeTagger
from models.taggers.packing import Packed
from models.taggers.prompt import TOPIC, Answer, Proposal
from models.taggers.span.weights import DETAILS
from training.corpus_file import Example, Span
from training.loop import Descent, Stage
from training.tagger.examples import mixed_batches

RANK, BATCH_SIZE = 16, 16
_RECOMPUTED_FROM = 1e9
"""A model with this many weights computes its activations again for the gradient; kept, they would outweigh it."""


def with_adapter(model: Any) -> Any:
    if model.num_parameters() >= _RECOMPUTED_FROM:
        model.activation_checkpointing_enable()
    return get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"))


def fit_adapter(
    descent: Descent,
    stage: Stage,
    tagger: GenerativeTagger,
    own: Sequence[Example],
    corpus: Sequence[Example],
    slots: Mapping[str, str],
    out: Path,
) -> None:
    """It leaves `tagger` reading as it did."""
    torch.manual_seed(descent.run.settings.seed)
    network = with_adapter(tagger.model)

    def loss_of(batch: list[Example]) -> Tensor:
        with descent.autocast():
            return answer_loss(tagger, batch, slots)

    size = descent.run.settings.batch_size or BATCH_SIZE
    descent.descend(stage, network, lambda draw: mixed_batches(own, corpus, 1, size, draw), loss_of)
    network.save_pretrained(out, save_embedding_layers=False)
    (out / "README.md").unlink(missing_ok=True)
    network.unload()


def answer_loss(tagger: GenerativeTagger, batch: Sequence[Example], slots: Mapping[str, str]) -> Tensor:
    prompts = [tagger.prompt_ids(example.text, example.previous, slots) for example in batch]
    return token_loss(tagger.model, prompts, [tagger.answer_ids(answer_of(example, slots)) for example in batch])


def token_loss(model: Any, prompts: list[list[int]], answers: list[list[int]]) -> Tensor:
    """On the answers alone."""
    logits = Packed(model, prompts).read(dict(enumerate(answers)), each_token=True)
    return torch.nn.functional.cross_entropy(logits.float(), torch.tensor([*chain(*answers)], device=logits.device))


def answer_of(example: Example, slots: Mapping[str, str]) -> Answer:
    spans = sorted(example.spans or (), key=lambda span: span.start)

    def nearest(label: str, to: Span) -> str | None:
        found = min((span for span in spans if span.label == label), key=lambda s: abs(s.end - to.start), default=None)
        return example.text[found.start : found.end] if found else None

    operations = [
        Proposal(
            action=span.action,
            subject=(nearest("who", span) or "someone") if span.other else "user",
            target=span.label,
            value=example.text[span.start : span.end],
            when=nearest("when", span),
            occasion=nearest("occasion", span) if span.action == "act" else None,
        )
        for span in spans
        if span.label not in DETAILS and span.label in (*slots, TOPIC)
    ]
    return Answer(kind=example.kind or "statement", operations=operations)
