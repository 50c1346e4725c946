"""Tells whether some words of a message are meant, or only denied, supposed or asked about."""

import re
from bisect import bisect_right

from memory.language.clauses import clauses, sentences
from memory.language.lexicon import any_of, fold, word_lists

REACH = 200

_WORDS = word_lists(__file__)
_HARMLESS = re.compile(any_of([*_WORDS["harmless"]]))
_EITHER_OR = re.compile(any_of(_WORDS["either_or"]))
_BLOCKS_BEFORE = re.compile(any_of([*_WORDS["negations"], *_WORDS["doubts"], *_WORDS["enquiries"]]))
_BLOCKS_AFTER = re.compile(any_of(_WORDS["later_doubts"]))
_LASTING = re.compile(rf"(?:^|please ){any_of(_WORDS['lasting_negations'])}(?: ever)?,")
_TURNS = re.compile(any_of(_WORDS["turns"]))
_SUPPOSES = re.compile(any_of(_WORDS["suppositions"]))
_REQUESTS = re.compile(any_of(_WORDS["requests"]))
_ASKS = re.compile(rf"{any_of(_WORDS['question_marks'])}[\s!.,。]{{0,5}}$")


class Mood:
    """One message, cut up once for all the matches in it."""

    def __init__(self, text: str) -> None:
        self._text = _HARMLESS.sub(lambda found: " " * len(found[0]), fold(text))
        self._sentences = sentences(text)
        self._clauses = clauses(text)

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        return _around(self._sentences, start, end)

    def clause(self, start: int, end: int) -> tuple[int, int]:
        return _around(self._clauses, start, end)

    def is_meant(self, start: int, end: int) -> bool:
        """A negation inside the span is the rule's own business: "I don't want the refund" may cancel it."""
        opening, _ = self.sentence(start, end)
        first, last = self.clause(start, end)
        before, either_or = _EITHER_OR.subn(" ", _TURNS.split(self._text[first:start])[-1])
        if _BLOCKS_BEFORE.search(before) or _BLOCKS_AFTER.search(self._text, end, last):
            return False
        if _SUPPOSES.search(self._text, opening, last) or _LASTING.search(self._text[opening:first]):
            return False
        clause = self._text[first:last]
        return not (either_or or _ASKS.search(clause)) or bool(_REQUESTS.search(clause))


def _around(spans: list[tuple[int, int]], start: int, end: int) -> tuple[int, int]:
    first = spans[bisect_right(spans, start, key=lambda span: span[0]) - 1][0]
    last = spans[bisect_right(spans, end - 1, key=lambda span: span[0]) - 1][1]
    return max(first, start - REACH), min(last, end + REACH)
