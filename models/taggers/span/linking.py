"""Ties each value to the words that say whose it is, since when and on what occasion."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import yaml

from models.taggers.span.decoding import Found
from models.taggers.span.weights import DETAILS
from models.taggers.words import split_sentences

PRONOUNS = frozenset(yaml.safe_load(Path(__file__).with_name("pronouns.yaml").read_text("utf-8")))
UNNAMED = "someone"


class Links:
    """`named_before` gives the last person of the turn before. It costs a pass, so it is asked only at need."""

    def __init__(self, text: str, spans: Sequence[Found], named_before: Callable[[], str | None]) -> None:
        self._text = text
        self._named_before = cache(named_before)
        self._sentence_ends = [end for _, end in split_sentences(text)]
        self._details = {label: [span for span in spans if span.label == label] for label in DETAILS}
        self._named = [span for span in self._details["who"] if self._words(span).lower() not in PRONOUNS]
        self._values = [span for span in spans if span.label not in DETAILS]

    def subject(self, value: Found) -> str:
        if not value.other:
            return "user"
        # "My son is ill and Tom is my brother": only a name is as often before its owner as after.
        near = self._in_sentence(self._details["who"], value)
        who = (
            min(near, key=lambda span: _gap(span, value)) if near and value.label == "name" else next(iter(near), None)
        )
        if who and self._words(who).lower() not in PRONOUNS:
            return self._words(who)
        if earlier := bisect_left(self._named, (who or value).start, key=_start):
            return self._words(self._named[earlier - 1])
        return self._named_before() or (self._words(who) if who else UNNAMED)

    def detail(self, label: str, value: Found) -> str | None:
        """A time or occasion belongs to the value that is nearest to it, and to the like values of its list."""
        for span in sorted(self._in_sentence(self._details[label], value), key=lambda span: _gap(span, value)):
            nearest = min(self._in_sentence(self._values, span), key=lambda other: _gap(other, span))
            if (nearest.label, nearest.other) == (value.label, value.other):
                return self._words(span)
        return None

    def last_named(self) -> str | None:
        return self._words(self._named[-1]) if self._named else None

    def _in_sentence(self, spans: Sequence[Found], of: Found) -> list[Found]:
        """The one just before `of` and the one just after, where they share its sentence."""
        at = bisect_left(spans, of.start, key=_start)
        return [span for span in spans[max(at - 1, 0) : at + 1] if self._sentence(span) == self._sentence(of)]

    def _sentence(self, span: Found) -> int:
        return bisect_right(self._sentence_ends, span.start)

    def _words(self, span: Found) -> str:
        return self._text[span.start : span.end]


def _start(span: Found) -> int:
    return span.start


def _gap(one: Found, other: Found) -> int:
    return max(one.start - other.end, other.start - one.end)
