"""An estimate of a text's tokens that needs no tokenizer and errs high."""

import re

_LETTERS = re.compile(r"[a-z]{1,4}|[A-Z]{1,2}(?![a-z])|[A-Z][a-z]{1,3}")
_RARE_WORD = re.compile(r"[a-z]{10,}")
_FREE = re.compile(r"[A-Za-z]| (?=[A-Za-z])")


def estimate_tokens(text: str) -> int:
    """One for each four letters of a word, or two capitals, and more for a long word; one for any other ASCII
    character but the space before a word; two for a Chinese character or an accented letter; four for an emoji."""
    rest = _FREE.sub("", text)
    wide = len(rest) - len(rest.encode("ascii", "ignore"))
    astral = len(rest.encode("utf-16-le")) // 2 - len(rest)
    rare = sum(len(word) // 5 for word in _RARE_WORD.findall(text))
    return len(_LETTERS.findall(text)) + rare + len(rest) + wide + 2 * astral
