"""How likely a text is to belong to each domain."""

from typing import get_args

import numpy as np

from models.heads import BUNDLED, Weights, perceptron
from models.settings import Domain

DOMAIN_HEAD = BUNDLED / "domains" / "domains.safetensors"
DOMAINS: tuple[Domain, ...] = get_args(Domain)
SENSITIVE: tuple[Domain, ...] = ("health", "finance")
LIKELY = 0.25
"""From this probability the memory may file a text under a domain that is not its likeliest."""
_IS_SENSITIVE = np.isin(DOMAINS, SENSITIVE)


def chances(weights: Weights, vectors: np.ndarray) -> np.ndarray:
    logits = perceptron(weights, vectors)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def domains_of(weights: Weights, chunks: np.ndarray) -> dict[str, float]:
    """A sensitive domain takes its likeliest chunk's probability, so for a long text the sum may pass 1."""
    each = chances(weights, chunks)
    sensitive, other = each.max(axis=0) * _IS_SENSITIVE, each.mean(axis=0) * ~_IS_SENSITIVE
    other *= max(1 - sensitive.sum(), 0) / max(other.sum(), 1e-9)
    return dict(zip(DOMAINS, (sensitive + other).tolist(), strict=True))


def is_likely(domain: str, domains: dict[str, float]) -> bool:
    return domains[domain] >= min(LIKELY, max(domains.values()))
