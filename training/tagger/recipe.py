"""The tagger's recipe. Facts and intents are separate parts, and a part that does not win is not replaced."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from memory.learning.registry import serving_owners
from memory.learning.reviews import reviewed
from memory.learning.samples import NOBODY, stored_samples
from mnemoray.wire.training import Metrics, Sample
from models.intents import IntentModel, shared_reader
from models.taggers.engines import engine_for, load_tagger
from models.taggers.span.tagger import load_span
from models.taggers.span.weights import BUNDLED, fingerprint
from models.taggers.tuned import INTENTS, Taggers
from training.corpus_file import Example
from training.loop import Descent, Stage
from training.recipe import DataSet, TooLittleError, Verdict, split
from training.run import Run
from training.tagger.examples import corpus, examples_of, marked_sample
from training.tagger.facts import judge_facts, score_facts, score_regression
from training.tagger.intents import Labelled, fit_intents, judge_intents, score_intents
from training.tagger.lora import fit_adapter
from training.tagger.tuning import fit_span

LEAST, LEAST_HELD_OUT = 30, 10
MOST_INTENTS = 1000
_FACTS_SHOWN = 480
"""A small set gets more epochs, so that about this many of its examples are shown."""
_REGRESSION_EXAMPLES = {"span": 600, "generative on cuda": 600, "generative": 32}


@dataclass(frozen=True)
class Parts:
    facts: list[Example]
    intents: list[Labelled]


@dataclass
class _Bench:
    """Scores a part with the code that would serve it, and each folder once."""

    run: Run
    held_out: Parts
    scores: dict[tuple[str, Path | None], Metrics] = field(default_factory=dict)

    @cached_property
    def taggers(self) -> Taggers:
        return Taggers(self.run.models, load_tagger(self.run.models))

    @cached_property
    def slots(self) -> dict[str, str]:
        return self.run.engine.policies.of(self.run.tenant).descriptions

    def score(self, part: str, version: Path | None) -> Metrics:
        folder = version / part if version and (version / part).exists() else None
        if (part, folder) not in self.scores:
            self.scores[part, folder] = self._intents(folder) if part == INTENTS else self._facts(part, folder)
        return self.scores[part, folder]

    def _intents(self, folder: Path | None) -> Metrics:
        model = IntentModel(folder, shared_reader(self.run.models.model_cache)) if folder else None
        return score_intents(model, self.held_out.intents)

    def _facts(self, part: str, folder: Path | None) -> Metrics:
        tagger, examples = self.taggers.open_facts(folder) if folder else self.taggers.base, corpus()[1]
        most = _REGRESSION_EXAMPLES.get(f"{part} on {self.run.device}", _REGRESSION_EXAMPLES[part])
        regression = score_regression(tagger, examples[:most])
        bundled = self.score(part, None) if folder else regression
        own = score_facts(tagger, self.held_out.facts, self.slots, self.run.engine.settings.review_below)
        return own | regression | {f"bundled_{name}": bundled[name] for name in regression}


@dataclass(frozen=True)
class TaggerData(DataSet[Parts]):
    bench: _Bench
    parts: list[str]
    """Those with enough data, by their folders' names."""


def gather(run: Run) -> TaggerData:
    engine, samples = engine_for(run.models), list(stored_samples(run.engine, run.tenant, Sample))
    with_intent = [(owner, Labelled(sample.text, sample.intent)) for owner, sample in samples if sample.intent]
    marked = [marked_sample(owner, sample) for owner, sample in samples if sample.facts is not None]
    marked += reviewed(run.engine, run.tenant)
    # Sorted by text, since the stored order differs from one tenant to the next.
    with_intent.sort(key=lambda pair: pair[1].text)
    marked.sort(key=lambda text: text.text)
    intents = split([sample for _, sample in with_intent], [o or s.text for o, s in with_intent], run.settings.held_out)
    facts = split(marked, [text.owner or text.text for text in marked], run.settings.held_out)
    lacks = {
        engine: _lack("fully reviewed messages and samples with facts", *facts),
        INTENTS: _lack("samples with an intent", *intents),
    }
    if engine == "endpoint":
        lacks[engine] = "The endpoint tagger's facts cannot be trained here."
    if not lacks[INTENTS] and not 2 <= len({sample.intent for sample in intents[0]}) <= MOST_INTENTS:
        lacks[INTENTS] = f"The samples must have between 2 and {MOST_INTENTS} different intents."
    if all(lacks.values()):
        raise TooLittleError(f"Too little to train on. {' '.join(map(str, lacks.values()))}")
    for lack in filter(None, lacks.values()):
        run.log(lack)

    examples: list[list[Example]] = [[], []]
    if not lacks[engine]:
        bundled = load_span(run.models.model_cache, BUNDLED)
        examples = [examples_of(texts, bundled) for texts in facts]
    train, held_out = (Parts(*pair) for pair in zip(examples, ([], []) if lacks[INTENTS] else intents, strict=True))
    owners = {owner for owner, _ in with_intent if train.intents} | {text.owner for text in marked if train.facts}
    if run.serving:  # one of its parts may be kept
        owners |= serving_owners(run.engine, run.tenant, "tagger")
    identity = run.fingerprint([engine, fingerprint(BUNDLED), train, held_out])
    parts = [part for part, lack in lacks.items() if not lack]
    return TaggerData(train, held_out, owners - {NOBODY}, identity, _Bench(run, held_out), parts)


def fit(run: Run, data: TaggerData, out: Path) -> None:
    descent, train, engine = Descent(run), data.train, engine_for(run.models)
    middle = len(train.facts) / (len(train.facts) + len(train.intents))
    if train.facts:
        run.log(f"Facts: fitting on {len(train.facts)} texts, with the corpus mixed in.")
        epochs = min(max(math.ceil(_FACTS_SHOWN / len(train.facts)), 3), 12)
        if engine == "span":
            fit_span(descent, Stage("facts", epochs, 3e-4, (0, middle)), train.facts, corpus()[0], out / engine)
        else:
            stage, base = Stage("facts", 2, 3e-4, (0, middle)), cast(Any, data.bench.taggers.base)
            fit_adapter(descent, stage, base, train.facts, corpus()[0], data.bench.slots, out / engine)
    if train.intents:
        stage, reader = Stage("intents", 4, 1.5e-4, (middle, 1)), shared_reader(run.models.model_cache)
        fit_intents(descent, stage, reader, train.intents, data.held_out.intents, out / INTENTS)
    _keep_unbeaten(run, data, out)


def evaluate(run: Run, data: TaggerData, weights: Path | None) -> Metrics:
    scores = [data.bench.score(part, weights) for part in data.parts]
    return {name: round(float(value), 4) for score in scores for name, value in score.items()}


def judge(candidate: Metrics, baseline: Metrics) -> Verdict:
    judges = {"facts_held_out": judge_facts, "intent_held_out": judge_intents}
    verdicts = [judge_part(candidate, baseline) for name, judge_part in judges.items() if name in candidate]
    better = any(verdict.better for verdict in verdicts)
    return Verdict(better, " ".join(verdict.reason for verdict in verdicts if verdict.better or not better))


def _keep_unbeaten(run: Run, data: TaggerData, out: Path) -> None:
    """Where one part wins, the other is the serving version's, so that it neither blocks the winner nor rides on it."""
    verdicts = {}
    for part in data.parts:
        judge_part: Callable[[Metrics, Metrics], Verdict] = judge_intents if part == INTENTS else judge_facts
        verdicts[part] = judge_part(data.bench.score(part, out), data.bench.score(part, run.serving))
    for part, verdict in verdicts.items():
        if not verdict.better and any(other.better for other in verdicts.values()):
            run.log(f"{verdict.reason} That part stays as it was.")
            shutil.rmtree(out / part)
            data.bench.scores[part, out / part] = data.bench.score(part, run.serving)
    for kept in run.serving.iterdir() if run.serving else ():
        if not (out / kept.name).exists():
            shutil.copytree(kept, out / kept.name)


def _lack(what: str, train: list[Any], held_out: list[Any]) -> str | None:
    if (count := len(train) + len(held_out)) < LEAST:
        return f"There are {count} {what}, and {LEAST} are needed."
    if len(held_out) < LEAST_HELD_OUT:
        return f"Nearly all {what} are one person's; {LEAST_HELD_OUT} from others are needed to judge the result."
    return None
