"""Serves the span tagger: int8 ONNX on a CPU, where torch is never imported, and torch on a GPU."""

import math
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mnemoray.wire.inference import Kind, Operation, Reading, Utterance
from models.cache import built_once, entry_for
from models.onnx import open_session
from models.taggers.span.decoding import Found, Scores, find_spans, softmax
from models.taggers.span.features import Featurizer, by_length, collate, evened
from models.taggers.span.linking import Links
from models.taggers.span.weights import DETAILS, KINDS, SpanConfig, base_folder, fingerprint
from models.taggers.windows import Window, overall_kind, windows_of

Run = Callable[[dict[str, np.ndarray]], Sequence[np.ndarray]]

_WINDOW_WORDS = 40
_BATCH_TOKENS = 512
_DOUBT, _LEAST_DOUBT, _SHORT_WORDS = 0.15, 0.008, 5
"""The chance of being a statement at which a short and a long window are kept: a long one has more to lose."""
_SURE = 0.5
"""An operation this likely makes its message a statement, whatever the message head says."""


@dataclass(slots=True)
class Scan:
    """What the network saw in one message."""

    kinds: list[Kind] = field(default_factory=list)
    spans: list[Found] = field(default_factory=list)


class SpanTagger:
    def __init__(self, config: SpanConfig, tokenizer_file: Path, run: Run, name: str) -> None:
        self.name = name
        self._config = config
        self._featurize = Featurizer(tokenizer_file)
        self.run = run

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        """It proposes only those of `slots` that it was trained on."""
        return [self._read(*pair, slots) for pair in zip(utterances, self.scan(utterances), strict=True)]

    def scan(self, utterances: Sequence[Utterance]) -> list[Scan]:
        scans = [Scan() for _ in utterances]
        windows = [
            (scan, window)
            for scan, utterance in zip(scans, utterances, strict=True)
            for window in windows_of(utterance, _WINDOW_WORDS)
        ]
        features = [self._featurize(window.text, window.previous) for _, window in windows]
        for batch in by_length(features, _BATCH_TOKENS):
            outputs = self.run(collate([features[index] for index in batch]))
            for row, index in enumerate(batch):
                (scan, window), scores = windows[index], Scores(*(output[row] for output in outputs))
                scan.kinds.append(_kind(softmax(scores.kind), len(features[index].words)))
                scan.spans += _placed(
                    window, find_spans(window.text, features[index].words, scores, self._config.labels)
                )
        for scan in scans:
            scan.spans.sort(key=lambda span: span.start)
        return scans

    def _read(self, utterance: Utterance, scan: Scan, slots: Collection[str]) -> Reading:
        links = Links(utterance.text, scan.spans, lambda: self._last_named(utterance.previous))
        operations = [
            Operation(
                span.action,
                links.subject(span),
                span.label,
                utterance.text[span.start : span.end],
                (span.start, span.end),
                self._confidence(span),
                links.detail("when", span),
                links.detail("occasion", span) if span.action == "act" else None,
            )
            for span in scan.spans
            if span.label not in DETAILS and (span.label in slots or (span.label, span.action) == ("topic", "forget"))
        ]
        # Deleting cannot be undone, so both heads must ask for it.
        operations = [op for op in operations if op.action != "forget" or "forget" in scan.kinds]
        told: list[Kind] = ["statement" for op in operations if op.action != "forget" and op.confidence >= _SURE]
        kind = overall_kind(scan.kinds + told)
        if kind != "statement":
            operations = [op for op in operations if op.action == "forget"]
        return Reading(kind, operations, self.name)

    def _confidence(self, span: Found) -> float:
        return 1 / (1 + math.exp(-np.dot(self._config.calibration, (*span.signals, 1))))

    def _last_named(self, previous: str | None) -> str | None:
        if not previous:
            return None
        ending = previous[-1000:]
        return Links(ending, self.scan([Utterance(ending)])[0].spans, lambda: None).last_named()


def prepare_span(cache: Path, weights: Path) -> Path:
    """The folder of the exported model. Only the first call for some weights needs torch or the network."""

    def build(folder: Path) -> None:
        from models.taggers.span.network import export

        folder.mkdir()
        export(weights, folder / "model.onnx")
        shutil.copyfile(base_folder(SpanConfig.read(weights)) / "tokenizer.json", folder / "tokenizer.json")

    return built_once(entry_for(cache, "tagger", f"span-{fingerprint(weights)}"), build)


def load_span(cache: Path, weights: Path, torch_device: str | None = None) -> SpanTagger:
    config, name = SpanConfig.read(weights), f"span-{fingerprint(weights)}"
    if torch_device:
        from models.taggers.span.network import load_merged

        return SpanTagger(
            config, base_folder(config) / "tokenizer.json", load_merged(weights).to(torch_device).run, name
        )
    folder = prepare_span(cache, weights)
    session = open_session(folder / "model.onnx")

    def run(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        return session.run(Scores._fields, evened(inputs))

    return SpanTagger(config, folder / "tokenizer.json", run, name)


def _kind(chances: np.ndarray, words: int) -> Kind:
    likeliest = KINDS[chances.argmax()]
    statement, passing = chances[KINDS.index("statement")], chances[KINDS.index("passing")]
    if likeliest == "forget":
        return likeliest
    if likeliest == "passing" and statement < 2 * _DOUBT:
        return likeliest
    enough = np.clip(_DOUBT * (_SHORT_WORDS / max(words, 1)) ** 2, _LEAST_DOUBT, _DOUBT)
    return "statement" if statement >= enough or passing > 2 * _DOUBT else likeliest


def _placed(window: Window, spans: Iterable[Found]) -> list[Found]:
    return [
        replace(span, start=span.start + window.shift, end=span.end + window.shift)
        for span in spans
        if span.start >= window.lead
    ]
