"""Fine-tunes the generative tagger: a LoRA adapter, trained to write what constrained decoding would."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor

from models.taggers.generative import GenerativeTagger
from models.taggers.prompt import TOPIC, Answer, Proposal
from models.taggers.span.weights import DETAILS
from training.corpus_file import Example, Span
from training.loop import Descent, Stage
from training.tagger.facts import mixed_batches

RANK = 16
_IGNORED = -100


def fit_adapter(
    descent: Descent,
    stage: Stage,
    tagger: GenerativeTagger,
    own: Sequence[Example],
    corpus: Sequence[Example],
    slots: Mapping[str, str],
    out: Path,
) -> None:
    """It leaves `tagger` as it found it."""
    torch.manual_seed(descent.run.settings.seed)
    network: Any = get_peft_model(tagger.model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"))

    def loss_of(batch: list[Example]) -> Tensor:
        with descent.autocast():
            return answer_loss(tagger, batch, slots)

    size = descent.run.settings.batch_size or 16
    descent.descend(stage, network, lambda draw: mixed_batches(own, corpus, size, draw), loss_of)
    network.save_pretrained(out, save_embedding_layers=False)
    (out / "README.md").unlink(missing_ok=True)
    network.unload()


def answer_loss(tagger: GenerativeTagger, batch: Sequence[Example], slots: Mapping[str, str]) -> Tensor:
    """On the answers alone. The instructions are nine tenths of a prompt, and are read once for the whole batch."""
    answers = [tagger.answer_ids(answer_of(example, slots)) for example in batch]
    prompts = [tagger.prompt_ids(example.text, example.previous, slots) for example in batch]
    rows = [prompt + answer[:-1] for prompt, answer in zip(prompts, answers, strict=True)]
    longest = max(map(len, answers))
    cache, tokens, mask = tagger.prefill(rows, most_shared=min(map(len, prompts)) - 1)
    positions = (mask.cumsum(1) - 1)[:, -tokens.shape[1] :]
    logits = tagger.model(
        input_ids=tokens, attention_mask=mask, position_ids=positions, cache=cache, logits_to_keep=longest
    ).logits
    targets = mask.new_tensor([[_IGNORED] * (longest - len(answer)) + answer for answer in answers])
    return torch.nn.functional.cross_entropy(logits[targets != _IGNORED].float(), targets[targets != _IGNORED])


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
