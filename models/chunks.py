"""Splits a text that is too long for a model, so that every word of it is read."""

import re
from bisect import bisect_left

from tokenizers import Tokenizer

# Best first: a sentence's end, a clause's end, a space.
_BREAKS = [re.compile(pattern) for pattern in (r"[.!?]['\")”]*\s|[。！？]+[”」）]*|\n", r"[,;:]\s|[，；：、]", r"\s")]


def chunks_of(text: str, tokenizer: Tokenizer, max_tokens: int) -> list[str]:
    """Pieces of at most about `max_tokens` that join to `text`; a piece may gain a token when it is read alone."""
    starts = [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]
    chunks, begin, first = [], 0, 0
    while len(starts) - first > max_tokens:
        end = max(_last_break(text, starts[first + max_tokens // 4], starts[first + max_tokens]), begin + 1)
        chunks.append(text[begin:end])
        begin, first = end, bisect_left(starts, end)
    return [*chunks, text[begin:]]


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest
