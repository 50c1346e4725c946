"""Cuts a message into words and into windows. A value is a run of whole words, whichever engine found it."""

import re
from collections.abc import Iterator

Range = tuple[int, int]

HAN = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
MASK = re.compile(r"‹secret›|\*{4}[^\W_]{0,4}", re.ASCII)
"""What stands in for a secret or for a card or identity number."""

# Chinese has no spaces, so each character is a word. The cap keeps a pasted blob from becoming one word.
_WORD = re.compile(rf"(?a:{MASK.pattern})|[{HAN}]|(?:[^\W_{HAN}]|[\u0300-\u036f]){{1,40}}|\S")
_SENTENCE_END = re.compile(r"(?:(?<=\w\w\w\w)|(?<=[a-z\d][a-z\d]{2})|(?<=\W))\.(?=\s)|[!?;](?=\s)|[。！？；\n]")
_PAUSES = frozenset(",，、:：.")
_LEAD = re.compile(r"[^:：\n]{2,120}(?::\s|：)")


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Range]:
    return [word.span() for word in _WORD.finditer(text, start, len(text) if end is None else end)]


def split_sentences(text: str) -> list[Range]:
    """Ranges that cover the text. A full stop after a short title ("Dr.", "Mrs.") ends nothing."""
    ends = [end.end() for end in _SENTENCE_END.finditer(text)]
    return [(start, end) for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]


def split_windows(text: str, words: int) -> list[Range]:
    """Whole sentences packed up to `words` words. Only a sentence of over twice that is cut, at a pause."""
    windows: list[Range] = []
    size = 0
    for clause in _clauses(text, 2 * words):
        if windows and size + len(clause) <= words:
            windows[-1], size = (windows[-1][0], clause[-1][1]), size + len(clause)
        else:
            windows.append((clause[0][0], clause[-1][1]))
            size = len(clause)
    return windows


def lead_in(text: str) -> str:
    """The opening of "Translate this: …", which governs every window after it."""
    lead = _LEAD.match(text)
    return lead[0] if lead else ""


def _clauses(text: str, longest: int) -> Iterator[list[Range]]:
    for sentence in split_sentences(text):
        words, start = split_words(text, *sentence), 0
        while len(words) - start > longest:
            pauses = (i + 1 for i in range(start + longest // 2, start + longest) if text[words[i][0]] in _PAUSES)
            cut = max(pauses, default=start + longest)
            yield words[start:cut]
            start = cut
        if words:
            yield words[start:]
