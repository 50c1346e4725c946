"""What the memory needs of the models. Each method raises UnavailableError when its model is down or slow."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from mnemoray.wire.activity import Forecast, Question
from mnemoray.wire.inference import Encoding, Reading, Segmented, Turn, Utterance
from mnemoray.wire.training import Weights


class Encoder(Protocol):
    def encode(self, texts: Sequence[str], *, query: bool = False) -> list[Encoding]:
        """`query` matters to a model that has one prompt for queries and another for documents."""

    def segment(self, turns: Sequence[Turn], state: bytes, weights: Weights | None = None) -> Segmented:
        """`state` is empty for a new session. `weights` names a tenant's own segmenter."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """A cross-encoder's logit for each text."""


class Predictor(Protocol):
    def predict(self, question: Question) -> Forecast | None:
        """None while the version's weights cannot be read."""


class Tagger(Protocol):
    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        """`slots` maps each of the tenant's slots to its description."""

    def tuned(self, weights: Weights, intents: bool = False) -> "Tagger":
        """A tenant's own version, which reads intents too if asked."""
