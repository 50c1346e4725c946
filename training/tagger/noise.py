"""Makes clean one-line examples look like real messages: joined, carelessly typed and in the middle of a talk."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from models.taggers.words import HAN
from training.corpus_file import Example

_HAN = re.compile(f"[{HAN}]")
_LONG_FORMS = {"i'm": "i am", "n't": " not", "'ve": " have", "'re": " are", "'ll": " will", "it's": "it is"}
_LONG_FORMS |= {"can't": "cannot", "won't": "will not", "that's": "that is", "he's": "he is"}
_CONTRACTION = "(?i)" + "|".join(sorted(_LONG_FORMS, key=len, reverse=True))
_NAMED = ("name", "residence", "hometown", "employer", "school", "medication", "allergy")
_JOINABLE = ("statement", "passing", "request", "chat")
"""A joined message takes the first of these that any of its parts has."""


def rewrite(example: Example, pattern: str, by: Callable[[str], str]) -> Example:
    """Replaces each match that crosses no span's edge, and moves the spans with the text."""
    text, spans = example.text, example.spans or ()
    for match in reversed(list(re.finditer(pattern, text))):
        start, end = match.span()
        if any(start < edge < end for span in spans for edge in (span.start, span.end)):
            continue
        new = by(match[0])
        text, grown = text[:start] + new + text[end:], len(new) - len(match[0])
        spans = tuple(
            replace(span, start=span.start + grown * (span.start >= end), end=span.end + grown * (span.end >= end))
            for span in spans
        )
    if not text.strip() or any(span.start >= span.end for span in spans):
        return example
    return replace(example, text=text, spans=None if example.spans is None else spans)


def join(left: Example, right: Example, draw: random.Random) -> Example:
    ended = not left.text[-1].isalnum()
    if _HAN.search(left.text):
        glue = "" if ended else draw.choice("，，。。！ ")
    else:
        glue = " " if ended else draw.choice([". ", ". ", ", ", "! "])
    shift = len(left.text + glue)
    moved = tuple(replace(span, start=span.start + shift, end=span.end + shift) for span in right.spans or ())
    return replace(
        left,
        text=left.text + glue + right.text,
        kind=next(kind for kind in _JOINABLE if kind in (left.kind, right.kind)),
        spans=(*(left.spans or ()), *moved),
    )


def disguise(example: Example, names: Mapping[str, Sequence[str]], draw: random.Random) -> Example:
    """Makes up a name from the halves of two, so that its context must say what it is, as for any unknown name."""
    spans = [span for span in example.spans or () if span.label in names]
    if not spans:
        return example
    span = draw.choice(spans)
    value, other = example.text[span.start : span.end], draw.choice(names[span.label])
    made_up = other[: (len(other) + 1) // 2] + value[len(value) // 2 :]
    return rewrite(example, re.escape(value), lambda _: made_up)


def roughen(example: Example, draw: random.Random) -> Example:
    def slip(word: str) -> str:
        at = draw.randrange(1, len(word) - 2)
        slips = [word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]]
        return draw.choice(slips) if draw.random() < 0.2 else word

    chinese, style = bool(_HAN.search(example.text)), draw.random()
    if draw.random() < 0.5:  # so that a final stop or question mark says nothing of the kind
        stop = "？?" if example.kind == "request" else "。。。！" if chinese else "...!"
        if example.text[-1].isalnum() and (example.kind != "request" or draw.random() < 0.5):
            example = replace(example, text=example.text + draw.choice(stop if chinese else stop[1:]))
        else:
            example = rewrite(example, r"[.。!！?？]+$" if example.kind == "request" else r"[.。!！]+$", lambda _: "")
    if chinese:
        return rewrite(example, "，", lambda _: draw.choice(" ,")) if style < 0.12 else example
    if style < 0.22:
        example = rewrite(example, _CONTRACTION, lambda short: _LONG_FORMS[short.lower()])
        example = rewrite(example, r"[.,!?](?=\s|$)", lambda mark: " " + mark)
    elif style < 0.32:
        example = rewrite(rewrite(example, r"'|,(?=\s)", lambda _: ""), r"\b[a-z]{5,}\b", slip)
    if style < 0.42:
        return rewrite(example, "[A-Z]+", str.lower)
    return rewrite(example, r"^[a-z]|\bi\b", str.upper) if style < 0.8 else example


def vary(examples: Sequence[Example], draw: random.Random) -> list[Example]:
    """One epoch: each example once, alone or joined to others of its language."""
    varied: list[Example] = []
    for chinese in (False, True):
        pool = [example for example in examples if bool(_HAN.search(example.text)) == chinese]
        draw.shuffle(pool)
        chat = [example for example in pool if example.kind == "chat" and _stands_alone(example)]
        turns = [example.previous or example.text for example in pool]
        waiting: Example | None = None
        names = _names(pool)
        for example in pool:
            if draw.random() < 0.1:
                example = disguise(example, names, draw)
            if _stands_alone(example):
                if waiting:
                    example, waiting = join(waiting, example, draw), None
                if len(example.text) < (25 if chinese else 70) and draw.random() < 0.15:
                    waiting = example
                    continue
                if chat and example.kind != "chat" and draw.random() < 0.15:
                    pair = [draw.choice(chat), example]
                    left, right = pair if draw.random() < 0.7 else pair[::-1]
                    example = join(left, right, draw)
                if draw.random() < 0.15 and (example.kind != "statement" or len(example.text) > (8 if chinese else 22)):
                    example = replace(example, previous=draw.choice(turns))
            varied.append(roughen(example, draw))
        varied += [waiting] if waiting else []
    return varied


def _names(examples: Sequence[Example]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for example in examples:
        for span in example.spans or ():
            if span.label in _NAMED:
                names[span.label].append(example.text[span.start : span.end])
    return names


def _stands_alone(example: Example) -> bool:
    return example.kind in _JOINABLE and example.spans is not None and not example.previous
