"""Encodes short queries in the Gateway itself, where the hop to the Encoder would cost as much as the model."""

from collections.abc import Sequence

from memory import ports
from memory.settings import MemorySettings
from mnemoray.wire.inference import Encoding
from models.settings import DEFAULT_ENCODER, ModelSettings

SHORT_CHARS = 500


class NearEncoder:
    def __init__(self, near: ports.Encoder, far: ports.Encoder) -> None:
        self._near, self._far = near, far
        self.segment, self.rerank = far.segment, far.rerank

    def encode(self, texts: Sequence[str], *, query: bool = False) -> list[Encoding]:
        is_short = query and sum(map(len, texts)) <= SHORT_CHARS
        return (self._near if is_short else self._far).encode(texts, query=query)


def nearer(far: ports.Encoder, settings: MemorySettings) -> ports.Encoder:
    """Only for a lone Gateway and the small default model. In a cluster, the Encoder batches queries and scales."""
    if not isinstance(settings, ModelSettings) or settings.redis_url:
        return far
    if settings.encoder_model != DEFAULT_ENCODER or settings.domain_encoders:
        return far
    from models.encoder import Encoder  # Only such a Gateway pays for the import.

    return NearEncoder(Encoder(settings, on_gpu=False), far)
