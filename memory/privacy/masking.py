"""Takes secrets out of a text and masks its sensitive numbers, before anything else sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memory.language.lexicon import fold
from memory.privacy.numbers import compact, find_numbers
from memory.privacy.secrets import SECRET, find_secrets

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
    previous = previous or ""
    numbers: dict[tuple[str, str], None] = {}
    folded = fold(text)
    hidden = _merged(find_secrets(text, folded, previous))
    masked = _replaced(text, [(span, SECRET) for span in hidden])
    replacements = []
    for start, end in _merged(find_numbers(fold(masked) if hidden else folded, previous)):
        whole = compact(masked[start:end])
        numbers[f"****{whole[-4:]}", whole] = None
        replacements.append(((start, end), f"****{whole[-4:]}"))
    masked = _replaced(masked, replacements)
    codes = [(code.span(1), SECRET) for code in _CODE_AFTER_EXPIRY.finditer(fold(masked))] if numbers else []
    return Masked(_replaced(masked, codes), tuple(numbers), len(hidden) + len(codes))


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif end > start:
            merged.append((start, end))
    return merged


def _replaced(text: str, replacements: list[tuple[tuple[int, int], str]]) -> str:
    parts, position = [], 0
    for (start, end), replacement in replacements:
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])
