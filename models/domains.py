"""How likely a text is to belong to each domain."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

import numpy as np

from models.heads import BUNDLED, Weights, load_head, perceptron, save_head
from models.settings import Domain

DOMAIN_HEAD = BUNDLED / "domains"
DOMAINS: tuple[Domain, ...] = get_args(Domain)
SENSITIVE: tuple[Domain, ...] = ("health", "finance")
LIKELY = 0.25
"""From this probability the memory may file a text under a domain that is not its likeliest."""
_IS_SENSITIVE = np.isin(DOMAINS, SENSITIVE)
_TERMS = [re.compile(each) for each in (r"[a-z]{3,}", r"(?=([\u3400-\u9fff]{2}))", r"(?=([\u3400-\u9fff]{3}))")]


def terms_of(text: str) -> set[str]:
    return {term for pattern in _TERMS for term in pattern.findall(text.lower())}


@dataclass(frozen=True)
class DomainHead:
    weights: Weights
    terms: dict[str, frozenset[str]]
    """Words that point to a sensitive domain. A small encoder's vectors know few names of drugs and illnesses."""

    @classmethod
    def load(cls, folder: Path = DOMAIN_HEAD) -> Self:
        terms = json.loads((folder / "terms.json").read_text(encoding="utf-8"))
        return cls(load_head(folder / "domains.safetensors"), {name: frozenset(each) for name, each in terms.items()})

    def save(self, folder: Path) -> None:
        save_head(self.weights, folder / "domains.safetensors")
        terms = {name: sorted(each) for name, each in self.terms.items()}
        (folder / "terms.json").write_text(json.dumps(terms, ensure_ascii=False) + "\n", encoding="utf-8")

    def domains(self, text: str, chunks: np.ndarray) -> dict[str, float]:
        """A sensitive domain takes its likeliest chunk's probability, so for a long text the sum may pass 1."""
        each = softmax(perceptron(self.weights, chunks) + self.weights["term_bonus"] * self.named(text))
        sensitive, other = each.max(axis=0) * _IS_SENSITIVE, each.mean(axis=0) * ~_IS_SENSITIVE
        other *= max(1 - sensitive.sum(), 0) / max(other.sum(), 1e-9)
        return dict(zip(DOMAINS, (sensitive + other).tolist(), strict=True))

    def named(self, text: str) -> np.ndarray:
        """For each domain, whether the text has one of its terms."""
        terms = terms_of(text)
        return np.array([bool(terms & self.terms.get(domain, set())) for domain in DOMAINS])


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def is_likely(domain: str, domains: dict[str, float]) -> bool:
    return domains[domain] >= min(LIKELY, max(domains.values()))
