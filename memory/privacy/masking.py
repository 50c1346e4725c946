"""Takes secrets out of a text and masks its sensitive numbers, before anything else sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memory.language.lexicon import fold
from memory.privacy.numbers import compact, find_numbers
from memory.privacy.secrets import SECRET, find_secrets

MAX_PASSES = 6

# A card's code is often typed after its expiry date, with no word to announce it.
_CODE_AFTER_EXPIRY = re.compile(
    r"\*{4}\d{4}[\s,|]{1,3}(?:exp\w{0,5}[ :.]{0,2})?\d\d ?/ ?\d{2,4}[\s,|]{1,3}(\d{3,4})(?!\d)"
)


@dataclass(frozen=True)
class Masked:
    """`numbers` pairs each mask with its whole number, in upper case and without separators."""

    text: str
    numbers: tuple[tuple[str, str], ...] = ()
    secrets: int = 0


def mask(text: str, previous: str | None = None) -> Masked:
    """`previous` is the turn before, which may have asked for what this one gives."""
    masked = Masked(text)
    # A mask is shorter than what it hides, and so can bring something else within reach of a cue.
    for _ in range(MAX_PASSES):
        more = _one_pass(masked.text, previous or "")
        if more.text == masked.text:
            break
        masked = Masked(more.text, tuple(dict.fromkeys(masked.numbers + more.numbers)), masked.secrets + more.secrets)
    return masked


def _one_pass(text: str, previous: str) -> Masked:
    folded = fold(text)
    codes = (code.span(1) for code in _CODE_AFTER_EXPIRY.finditer(folded))
    secrets = _merged([*find_secrets(text, folded, previous), *codes])
    if secrets:
        text = _replaced(text, secrets, [SECRET] * len(secrets))
        folded = fold(text)
    spans = _merged(find_numbers(folded, previous))
    wholes = [compact(text[start:end]) for start, end in spans]
    masks = [f"****{whole[-4:]}" for whole in wholes]
    return Masked(_replaced(text, spans, masks), tuple(zip(masks, wholes, strict=True)), len(secrets))


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif end > start:
            merged.append((start, end))
    return merged


def _replaced(text: str, spans: list[tuple[int, int]], replacements: list[str]) -> str:
    parts, position = [], 0
    for (start, end), replacement in zip(spans, replacements, strict=True):
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])
