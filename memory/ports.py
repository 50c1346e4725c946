"""What the memory needs of the models. Each method raises UnavailableError when its model is down or slow."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from mnemoray.wire.inference import Encoding, Reading, Segmented, Turn, Utterance


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> list[Encoding]: ...

    def segment(self, turns: Sequence[Turn], state: bytes) -> Segmented:
        """`state` is empty for a new session."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """A cross-encoder's logit for each text."""


class Tagger(Protocol):
    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        """`slots` maps each of the tenant's slots to its description."""
