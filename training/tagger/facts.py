"""Scores either tagger on a tenant's facts and on the regression set, and judges a candidate by both."""

from collections.abc import Mapping, Sequence

from mnemoray.wire.inference import Utterance
from mnemoray.wire.training import Metrics
from models.taggers.engines import Engine
from models.taggers.span.weights import DETAILS
from training.corpus_file import Example, Span
from training.recipe import Verdict
from training.tagger.evaluate import evaluate, is_right

TOLERANCE = 0.02
"""How far a figure on the regression set may fall below the bundled tagger's."""
MOST_ACCEPTED_WRONG = 0.25
_HELD = {"regression_f1": "finds facts", "regression_kept": "keeps statements", "regression_skipped": "skips chatter"}


def score_facts(tagger: Engine, held_out: Sequence[Example], slots: Mapping[str, str], sure: float) -> Metrics:
    """A text is settled if its facts are all found, and all `sure` enough to need no reviewer."""
    readings = tagger.tag([Utterance(example.text, example.previous) for example in held_out], "", slots)
    settled = queued = wanted = found = accepted = accepted_wrong = 0
    for example, reading in zip(held_out, readings, strict=True):
        values = sum(span.label not in DETAILS for span in example.spans or ())
        spans = [Span(*op.evidence, op.target, op.action, op.subject != "user") for op in reading.operations]
        right = [is_right(example, span) for span in spans]
        taken = [is_so for is_so, op in zip(right, reading.operations, strict=True) if op.confidence >= sure]
        settled += values == len(right) == sum(taken)
        queued += len(taken) < len(right)
        wanted, found = wanted + values, found + sum(right)
        accepted, accepted_wrong = accepted + len(taken), accepted_wrong + taken.count(False)
    return {
        "facts_settled": settled / len(held_out),
        "facts_queued": queued / len(held_out),
        "facts_found": found / max(wanted, 1),
        "facts_accepted_wrong": accepted_wrong / max(accepted, 1),
        "facts_held_out": len(held_out),
    }


def score_regression(tagger: Engine, examples: Sequence[Example]) -> Metrics:
    report = evaluate(tagger, examples)
    f1 = 2 * report.precision * report.recall / (report.precision + report.recall or 1)
    return dict(zip(_HELD, (f1, report.statements_kept, 1 - report.others_kept), strict=True))


def judge_facts(candidate: Metrics, baseline: Metrics) -> Verdict:
    for name, ability in _HELD.items():
        # Against the bundled tagger and not the serving one, or small losses would add up week by week.
        if (fall := candidate[f"bundled_{name}"] - candidate[name]) > TOLERANCE:
            return Verdict(False, f"Facts: on the regression set it {ability} worse, by {100 * fall:.1f} points.")
    if (wrong := candidate["facts_accepted_wrong"]) > max(MOST_ACCEPTED_WRONG, baseline["facts_accepted_wrong"] / 2):
        return Verdict(False, f"Facts: {wrong:.1%} of those that would skip review are wrong. Check the labels.")
    if candidate["facts_found"] < baseline["facts_found"] - TOLERANCE:
        return Verdict(False, f"Facts: it finds {candidate['facts_found']:.1%}, against {baseline['facts_found']:.1%}.")
    new, old = candidate["facts_settled"], baseline["facts_settled"]
    return Verdict(new > old, f"Facts: {new:.1%} of texts are read right without review, against {old:.1%}.")
