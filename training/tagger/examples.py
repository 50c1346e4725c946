"""Turns a tenant's samples and reviews into the examples that both taggers learn from."""

import random
from collections.abc import Iterator, Sequence
from functools import cache

from memory.language.values import mentions
from memory.learning.reviews import Mark, Marked
from mnemoray.wire.inference import Utterance
from mnemoray.wire.training import Sample
from models.taggers.span.tagger import Scan, SpanTagger
from models.taggers.span.weights import DETAILS
from models.taggers.windows import windows_of
from training.corpus_file import Example, Span, is_held_out
from training.tagger.build import HELD_OUT, held_out_examples
from training.tagger.noise import vary
from training.tagger.sources import tagger_corpus

_WINDOW_WORDS = 40


def marked_sample(owner: str, sample: Sample) -> Marked:
    marks = [
        Mark(*place, fact.slot, fact.subject, fact.denial)
        for fact in sample.facts or ()
        for place in mentions(sample.text, fact.value)[:1]
    ]
    return Marked(owner, sample.text, sample.previous, tuple(marks))


def examples_of(texts: Sequence[Marked], bundled: SpanTagger) -> list[Example]:
    """An example for each window that has something to teach."""
    scans = bundled.scan([Utterance(text.text, text.previous) for text in texts])
    return [example for text, scan in zip(texts, scans, strict=True) for example in _windows(text, _spans(text, scan))]


@cache
def corpus() -> tuple[list[Example], list[Example]]:
    """To mix in, and the regression set: the phrasings that the bundled tagger never saw."""
    whole = tagger_corpus(copies=2)
    return [example for example in whole if not is_held_out(example, HELD_OUT)], held_out_examples(whole, seed=0)


def mixed_batches(
    own: Sequence[Example], corpus: Sequence[Example], replayed: int, size: int, draw: random.Random
) -> list[list[Example]]:
    """One epoch: the tenant's examples, and `replayed` times as many from the corpus, so that nothing is forgotten."""
    shown = [*own, *vary(draw.sample(corpus, min(replayed * len(own), len(corpus))), draw)]
    shown.sort(key=lambda example: len(example.text.encode()) + 40 * draw.random())
    return [shown[start : start + size] for start in range(0, len(shown), size)]


def _spans(text: Marked, scan: Scan) -> list[Span]:
    """Nobody marks people, times, or what leaves no fact behind. Left bare, they would be taught as being nothing."""
    spans = [Span(m.start, m.end, m.slot, "end" if m.denial else "assert", m.subject != "user") for m in text.marks]
    ruled_on = [*text.marks, *text.rejected]
    for found in scan.spans:
        is_free = not any(mark.start < found.end and found.start < mark.end for mark in ruled_on)
        if is_free and (found.label in DETAILS or found.action != "assert"):
            spans.append(Span(found.start, found.end, found.label, found.action, found.other))
    return sorted(spans, key=lambda span: span.start)


def _windows(text: Marked, spans: list[Span]) -> Iterator[Example]:
    for window in windows_of(Utterance(text.text, text.previous), _WINDOW_WORDS):
        first, last, shift = window.shift + window.lead, window.shift + len(window.text), window.shift
        inside = [span for span in spans if first <= span.start and span.end <= last]
        moved = tuple(Span(s.start - shift, s.end - shift, s.label, s.action, s.other) for s in inside)
        states = any(first <= mark.start < last for mark in text.marks)
        yield Example(window.text, window.previous, "statement" if states else None, spans=moved)
