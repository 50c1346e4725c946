"""The Encoder: vectors, domains, topic units and reranking."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mnemoray.wire.inference import Encoding, Segmented, Turn, Vectors
from models.device import has_gpu
from models.embedder import Embedder, pooled
from models.reranker import Reranker
from models.settings import ModelSettings
from models.transformer import prepared


def prepare(settings: ModelSettings) -> None:
    """Download and export whichever models are not in the cache yet."""
    prepared(settings.model_cache, "embedder", settings.encoder_model)
    prepared(settings.model_cache, "reranker", settings.reranker_model)


class Encoder:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._device = "cuda" if has_gpu() else None
        self._embedder = Embedder(settings.model_cache, settings.encoder_model, self._device)

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        return [
            Encoding(Vectors(rows.astype(np.float16).tobytes(), rows.shape[1]), {"general": 1.0})
            for rows in self._embedder.embed(texts)
        ]

    def segment(self, turns: Sequence[Turn], state: bytes) -> Segmented:
        encodings, starts = self.encode([turn.text for turn in turns]), []
        for encoding in encodings:
            vector = pooled(np.frombuffer(encoding.vectors.data, np.float16).reshape(-1, encoding.vectors.dim))
            starts.append([0] if state and vector @ np.frombuffer(state, np.float16) < 0.6 else [])
            state = vector.tobytes()
        return Segmented(encodings, starts, state)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._reranker.score(query, texts)

    @cached_property
    def _reranker(self) -> Reranker:
        return Reranker(self._settings.model_cache, self._settings.reranker_model, self._device)
