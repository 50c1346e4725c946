"""How likely a text is to belong to each domain."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self, get_args

import numpy as np
import re2
import yaml

from models.heads import BUNDLED, Weights, load_head, perceptron, save_head
from models.settings import Domain

DOMAIN_HEAD = BUNDLED / "domains"
DOMAINS: tuple[Domain, ...] = get_args(Domain)
SENSITIVE: tuple[Domain, ...] = ("health", "finance")
LIKELY = 0.05
"""From this probability the memory may file a text under a domain that is not its likeliest."""
LISTED = 0.3
"""The least probability of a domain whose word list a text draws on. A small encoder knows few drugs and illnesses."""
_IS_SENSITIVE = np.isin(DOMAINS, SENSITIVE)


@dataclass(frozen=True)
class DomainHead:
    weights: Weights

    @classmethod
    def load(cls, folder: Path = DOMAIN_HEAD) -> Self:
        return cls(load_head(folder / "domains.safetensors"))

    def save(self, folder: Path) -> None:
        save_head(self.weights, folder / "domains.safetensors")

    def domains(self, text: str, chunks: np.ndarray) -> dict[str, float]:
        """A sensitive domain takes its likeliest chunk's probability, so the sum may pass 1."""
        each = softmax(perceptron(self.weights, chunks))
        sensitive = np.maximum(each.max(axis=0), LISTED * np.isin(DOMAINS, listed(text))) * _IS_SENSITIVE
        other = each.mean(axis=0) * ~_IS_SENSITIVE
        other *= max(1 - sensitive.sum(), 0) / max(other.sum(), 1e-9)
        return dict(zip(DOMAINS, (sensitive + other).tolist(), strict=True))


def listed(text: str) -> list[str]:
    """The domains that have a word of the text on their list."""
    lower = text.lower().encode(errors="replace")
    return [domain for domain, pattern in _word_lists().items() if pattern.search(lower)]


@cache
def _word_lists() -> dict[str, re.Pattern[bytes]]:
    def pattern(word: str) -> str:
        spelt = re.escape(word).replace(r"\*", "[a-z]{3,}").replace("_", "[ -]")
        return rf"\b{spelt}s?\b" if word.isascii() else spelt

    lists = yaml.safe_load((DOMAIN_HEAD / "words.yaml").read_text("utf-8"))
    return {domain: re2.compile("|".join(map(pattern, words.split())).encode()) for domain, words in lists.items()}


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def is_likely(domain: str, domains: dict[str, float]) -> bool:
    return domains[domain] >= min(LIKELY, max(domains.values()))
