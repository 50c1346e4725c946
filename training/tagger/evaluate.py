"""Scores a tagger on marked examples, and calibrates the span tagger's confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sklearn.linear_model import LogisticRegression

from mnemoray.wire.inference import Operation, Utterance
from models.taggers.engines import Engine
from models.taggers.span.tagger import SpanTagger
from models.taggers.span.weights import DETAILS
from training.corpus_file import Example, Span

REVIEW_BELOW = 0.7
CHATTER = ("request", "chat", "vague")
_KEPT = ("statement", "passing")


@dataclass(frozen=True, slots=True)
class Report:
    """Shares from 0 to 1. An operation is accepted if it is sure enough to skip review."""

    examples: int
    precision: float
    recall: float
    accepted_precision: float
    accepted_recall: float
    statements_kept: float
    others_kept: float


def evaluate(tagger: Engine, examples: Sequence[Example]) -> Report:
    slots = {span.label: "" for example in examples for span in _values(example) if span.label != "topic"}
    readings = tagger.tag([Utterance(example.text, example.previous) for example in examples], "", slots)
    pairs = list(zip(examples, readings, strict=True))
    proposed = [(e, op) for e, reading in pairs if e.spans is not None for op in reading.operations]
    wanted = [(e, span, reading.operations) for e, reading in pairs for span in _values(e)]

    def precision(floor: float) -> float:
        return _share(is_right(e, _span(op)) for e, op in proposed if op.confidence >= floor)

    def recall(floor: float) -> float:
        return _share(any(_same(span, _span(op)) for op in ops if op.confidence >= floor) for _, span, ops in wanted)

    return Report(
        len(examples),
        precision(0),
        recall(0),
        precision(REVIEW_BELOW),
        recall(REVIEW_BELOW),
        _share(reading.kind in _KEPT for e, reading in pairs if e.kind == "statement"),
        _share(reading.kind in _KEPT for e, reading in pairs if e.kind in CHATTER),
    )


def calibrate(tagger: SpanTagger, examples: Sequence[Example]) -> tuple[float, ...] | None:
    """`SpanConfig.calibration`, from examples that it was not fitted on; None if too few are right or wrong."""
    marked = [example for example in examples if example.spans is not None]
    signals, right = [], []
    for example, scan in zip(marked, tagger.scan([Utterance(e.text, e.previous) for e in marked]), strict=True):
        for found in (found for found in scan.spans if found.label not in DETAILS):
            signals.append(found.signals)
            right.append(is_right(example, Span(found.start, found.end, found.label, found.action, found.other)))
    if min(right.count(True), right.count(False)) < 10:
        return None
    model = LogisticRegression(C=0.1).fit(signals, right)
    return tuple(round(float(weight), 4) for weight in (*model.coef_[0], *model.intercept_))


def is_right(example: Example, proposed: Span) -> bool:
    return any(_same(span, proposed) for span in _values(example))


def _same(one: Span, other: Span) -> bool:
    """The same slot, action and side, over at least half of the same characters."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    whole = max(one.end, other.end) - min(one.start, other.start)
    return (one.label, one.action, one.other) == (other.label, other.action, other.other) and 2 * shared >= whole


def _span(operation: Operation) -> Span:
    return Span(*operation.evidence, operation.target, operation.action, operation.subject != "user")


def _values(example: Example) -> list[Span]:
    return [span for span in example.spans or () if span.label not in DETAILS]


def _share(outcomes: Iterable[bool]) -> float:
    counted = list(outcomes)
    return round(sum(counted) / max(len(counted), 1), 4)
