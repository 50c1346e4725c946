"""A tenant's own tagger. A version's folder has a part for facts, a part for intents, or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from mnemoray.wire.inference import Reading, Utterance
from mnemoray.wire.training import Weights
from models.intents import IntentModel, shared_reader
from models.onnx import open_session
from models.settings import ModelSettings
from models.taggers.engines import Engine, engine_for
from models.taggers.span.features import evened
from models.taggers.span.tagger import SpanTagger
from models.taggers.span.weights import SpanConfig
from models.token_vectors import base_tokenizer, token_vectors
from models.versions import Versions

if TYPE_CHECKING:
    from models.taggers.adapters import Adapters

INTENTS = "intents"
"""That part's folder. The part for facts is named for the engine that it fits, and other engines pass over it."""
SPAN_FILE = "network.onnx"
LOOKED_UP = ("tokens", "glyphs")
"""A tuned span network takes these inputs as vectors."""


@dataclass
class TunedTagger:
    name: str
    facts: Engine
    intents: IntentModel | None

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        readings = [replace(reading, model=self.name) for reading in self.facts.tag(utterances, tenant, slots)]
        if self.intents is None:
            return readings
        pairs = zip(readings, self.intents.read([utterance.text for utterance in utterances]), strict=True)
        return [replace(reading, intent=intent, intent_confidence=chance) for reading, (intent, chance) in pairs]


class Taggers:
    """The bundled tagger, and every tenant's. Only `tuned` may be called from several threads."""

    def __init__(self, settings: ModelSettings, base: Engine, wait_s: float | None = None) -> None:
        self.base, self.engine, self.tag = base, engine_for(settings), base.tag
        self._settings, self._versions = settings, Versions(self.open, wait_s)
        self._adapters: Adapters | None = None
        if self.engine == "generative":
            from models.taggers import adapters

            self._adapters = adapters.Adapters(cast(Any, base))

    def tuned(self, weights: Weights, intents: bool = False) -> Engine:
        """Reading intents costs a second network, so they are read only where they are wanted."""
        # The bundled tagger knows no intent, so it cannot stand in while they load.
        if (version := self._versions.get(weights, patient=intents)) is None:
            return self.base
        return TunedTagger(weights.name, version.facts, version.intents if intents else None)

    def open(self, folder: Path) -> TunedTagger:
        facts, intents = folder / self.engine, folder / INTENTS
        return TunedTagger(
            folder.name,
            self.open_facts(facts) if facts.exists() else self.base,
            IntentModel(intents, shared_reader(self._settings.model_cache)) if intents.exists() else None,
        )

    def open_facts(self, folder: Path) -> Engine:
        return self._adapters.open(folder) if self._adapters else _open_span(folder)


def _open_span(folder: Path) -> SpanTagger:
    session = open_session(folder / SPAN_FILE)

    def run(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        even = evened(inputs)
        return session.run(None, even | {name: token_vectors()[even[name]] for name in LOOKED_UP})

    return SpanTagger(SpanConfig.read(folder), base_tokenizer(), run, folder.name)
