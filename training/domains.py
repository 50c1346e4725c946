"""Rebuilds the bundled domain classifier: `python -m training.domains DATA`."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from pathlib import Path

import numpy as np
import typer
import yaml

from models.domains import DOMAIN_HEAD, DOMAINS, LIKELY, SENSITIVE, DomainHead, softmax, terms_of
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
    filed_accuracy: float
    """Of the domain that the memory files a text under."""
    health_missed: float
    finance_missed: float
    """Finance lines filed under neither finance nor health."""
    needlessly_sensitive: float
    calibration_error: float


def main(data: Path, out: Path = DOMAIN_HEAD) -> None:
    """Fit on the bundled corpus and the public requests in DATA, and score on the corpus's held-out tenth."""
    embed, corpus = default_vectors(), load_corpus(copies=2)
    test = [example for example in corpus if is_held_out(example)]
    calibration = [example for example in corpus if is_held_out(example, 0.16) and not is_held_out(example)]
    train = [example for example in corpus if not is_held_out(example, 0.16)]
    requests = public_requests(data)
    # Terms need no vectors, so they can be drawn from enough copies of each line to meet every filler.
    # Banking requests would add everyday words, so public requests count only against a term.
    wordy = [each for each in load_corpus(copies=30) if not is_held_out(each, 0.16)]
    terms = telling_terms(wordy + [each for each in requests if each.domain not in SENSITIVE])
    head = fit(train + mixed(train) + requests, calibration, terms, embed)
    head.save(out)
    print(score(head, test, embed))


def fit(
    train: Sequence[Example], calibration: Sequence[Example], terms: dict[str, frozenset[str]], embed: Embed
) -> DomainHead:
    """The temperature and the bonus for a term are those under which `calibration` is likeliest."""
    head = DomainHead(fit_perceptron(*_arrays(train, embed), width=256, epochs=12), terms)
    vectors, labels = _arrays(calibration, embed)
    logits, named = perceptron(head.weights, vectors), np.array([head.named(each.text) for each in calibration])
    temperature, bonus = max(
        product(np.geomspace(0.5, 3, 30), np.linspace(0, 6, 13)),
        key=lambda pair: np.log(softmax(logits / pair[0] + named * pair[1])[np.arange(len(labels)), labels]).sum(),
    )
    tempered = {name: head.weights[name] / temperature for name in ("out.weight", "out.bias")}
    return DomainHead(head.weights | tempered | {"term_bonus": np.array([bonus])}, terms)


def telling_terms(examples: Sequence[Example]) -> dict[str, frozenset[str]]:
    """For each sensitive domain, the words that stand in several of its phrasings and in almost no others."""
    uses = {(term, each.domain, each.phrasing or each.text) for each in examples for term in terms_of(each.text)}
    everywhere, within = Counter(term for term, _, _ in uses), Counter((term, domain) for term, domain, _ in uses)
    return {
        domain: frozenset(term for term, count in everywhere.items() if within[term, domain] >= max(3, 0.9 * count))
        for domain in SENSITIVE
    }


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
    vectors, labels = _arrays(examples, embed)
    pairs = zip(examples, vectors, strict=True)
    each = np.array([list(head.domains(example.text, vector[None]).values()) for example, vector in pairs])
    health, finance = sensitive = [DOMAINS.index(domain) for domain in SENSITIVE]
    filed = np.select([each[:, index] >= LIKELY for index in sensitive], sensitive, each.argmax(axis=1))
    right, sureness = each.argmax(axis=1) == labels, each.max(axis=1)
    return Scores(
        lines=len(labels),
        accuracy=float(right.mean()),
        filed_accuracy=float((filed == labels).mean()),
        health_missed=float((filed[labels == health] != health).mean()),
        finance_missed=float(np.isin(filed[labels == finance], sensitive, invert=True).mean()),
        needlessly_sensitive=float(np.isin(filed[~np.isin(labels, sensitive)], sensitive).mean()),
        calibration_error=float(abs(np.bincount((sureness * 9.999).astype(int), sureness - right)).sum() / len(labels)),
    )


def _arrays(examples: Sequence[Example], embed: Embed) -> tuple[np.ndarray, np.ndarray]:
    return embed([example.text for example in examples]), np.array([DOMAINS.index(each.domain) for each in examples])


if __name__ == "__main__":
    typer.run(main)
