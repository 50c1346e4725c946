"""How alike two sets of weighted things are."""

from collections.abc import Mapping
from math import hypot
from typing import TypeVar

K = TypeVar("K")


def cosine(one: Mapping[K, float], other: Mapping[K, float]) -> float:
    """0 if either is empty."""
    shared = sum(weight * other.get(key, 0.0) for key, weight in one.items())
    return min(1.0, shared / (hypot(*one.values()) * hypot(*other.values()))) if shared else 0.0
