"""Rebuilds the bundled domain classifier: `python -m training.domains DATA`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
import typer
import yaml

from memory.writing.filing import file_by
from models.domains import DOMAIN_HEAD, DOMAINS, SENSITIVE, DomainHead, softmax
from models.heads import perceptron
from training.corpus_file import Example, is_held_out, load_corpus
from training.perceptron import fit_perceptron
from training.topics.dialogues import read_lines
from training.vectors import Embed, default_vectors

_INTENTS = Path(__file__).with_name("intent_domains.yaml")
_PER_INTENT = 20
_MIXED = 1500


@dataclass(frozen=True)
class Scores:
    lines: int
    accuracy: float
    """Of the likeliest domain."""
    health_missed: float
    """Health lines that are filed elsewhere, if only under finance."""
    health_leaked: float
    """Those filed under neither health nor finance."""
    finance_leaked: float
    needlessly_sensitive: float


def main(data: Path, out: Path = DOMAIN_HEAD, cases: Path | None = None) -> None:
    """Fit on the bundled corpus and the public requests in DATA, and score on the corpus's held-out tenth.

    CASES is YAML, with a list of other lines to score under each domain.
    """
    embed, corpus = default_vectors(), load_corpus(copies=2)
    test = [example for example in corpus if is_held_out(example)]
    calibration = [example for example in corpus if is_held_out(example, 0.16) and not is_held_out(example)]
    train = [example for example in corpus if not is_held_out(example, 0.16)]
    head = fit(train + mixed(train) + public_requests(data), calibration, embed)
    head.save(out)
    print("held-out phrasings:", score(head, test, embed))
    if cases:
        lines = yaml.safe_load(cases.read_text("utf-8"))
        print("cases:", score(head, [Example(text, domain=name) for name in lines for text in lines[name]], embed))


def fit(train: Sequence[Example], calibration: Sequence[Example], embed: Embed) -> DomainHead:
    """The temperature is the one under which `calibration` is likeliest."""
    weights = fit_perceptron(*_arrays(train, embed), width=256, epochs=12)
    vectors, labels = _arrays(calibration, embed)
    logits, rows = perceptron(weights, vectors), np.arange(len(labels))
    temperature = max(np.geomspace(0.5, 3, 30), key=lambda each: np.log(softmax(logits / each)[rows, labels]).sum())
    return DomainHead(weights | {name: weights[name] / temperature for name in ("out.weight", "out.bias")})


def mixed(examples: Sequence[Example]) -> list[Example]:
    """Two lines in one message, so that an aside about health or money is not drowned by the rest."""
    rng = random.Random(0)
    general = [example.text for example in examples if example.domain == "general"]
    by_script = {latin: list(texts) for latin, texts in groupby(sorted(general, key=str.isascii), str.isascii)}
    mixes = []
    for example in rng.choices(examples, k=_MIXED):
        filler = rng.choice(by_script.get(example.text.isascii(), general))
        mixes.append(replace(example, text=" ".join(rng.sample([example.text, filler], 2)), spans=None))
    return mixes


def public_requests(data: Path) -> list[Example]:
    rng, examples = random.Random(0), []
    for name, labels in yaml.safe_load(_INTENTS.read_text(encoding="utf-8")).items():
        domains = {key: domain for domain in (*DOMAINS, "unclear") for key in labels.get(domain, [])}
        by_intent: dict[str, list[Example]] = {}
        for row in read_lines(data / "intents" / f"{name}.jsonl"):
            domain = domains.get(row["intent"]) or domains.get(row.get("domain", "")) or labels["otherwise"]
            if domain != "unclear":
                by_intent.setdefault(row["intent"], []).append(Example(row["text"], domain=domain))
        examples += [each for rows in by_intent.values() for each in rng.sample(rows, min(len(rows), _PER_INTENT))]
    return examples


def score(head: DomainHead, examples: Sequence[Example], embed: Embed) -> Scores:
    pairs = zip(examples, embed([example.text for example in examples]), strict=True)
    chances = [head.domains(example.text, vector[None]) for example, vector in pairs]
    labels, filed = np.array([example.domain for example in examples]), np.array(list(map(file_by, chances)))
    is_walled = np.isin(filed, SENSITIVE)
    return Scores(
        lines=len(labels),
        accuracy=float(np.mean([max(each, key=each.__getitem__) for each in chances] == labels)),
        health_missed=float((filed[labels == "health"] != "health").mean()),
        health_leaked=float(1 - is_walled[labels == "health"].mean()),
        finance_leaked=float(1 - is_walled[labels == "finance"].mean()),
        needlessly_sensitive=float(is_walled[~np.isin(labels, SENSITIVE)].mean()),
    )


def _arrays(examples: Sequence[Example], embed: Embed) -> tuple[np.ndarray, np.ndarray]:
    return embed([example.text for example in examples]), np.array([DOMAINS.index(each.domain) for each in examples])


if __name__ == "__main__":
    typer.run(main)
