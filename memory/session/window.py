"""The part of a session that goes into the context."""

from collections.abc import Callable, Sequence
from itertools import groupby

from memory.session.session import Turn


def window(turns: Sequence[Turn], cost: Callable[[Turn], int], budget: int) -> list[Turn]:
    """The latest units that fit, each whole. A unit too large for the window by itself is passed over."""
    kept: list[Turn] = []
    left = budget
    for _, latest_first in groupby(reversed(turns), key=lambda turn: turn.unit):
        unit = list(latest_first)
        size = sum(map(cost, unit))
        if size <= left:
            kept += unit
            left -= size
        elif size <= budget:
            break
    return kept[::-1]
