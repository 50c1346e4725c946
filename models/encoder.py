"""The Encoder: vectors, domains, topic units and reranking."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mnemoray.wire.inference import Encoding, Segmented, Turn, Vectors
from mnemoray.wire.training import Weights
from models.device import has_gpu
from models.domains import DomainHead, is_likely
from models.embedder import Embedder, pooled
from models.heads import load_head
from models.reranker import Reranker
from models.segmenter import TOPIC_HEAD, CosineSegmenter, HeadSegmenter, Segmenter
from models.settings import DEFAULT_ENCODER, ModelSettings
from models.splitter import SPLIT_HEAD, pieces_of, request_starts
from models.transformer import prepared
from models.versions import Versions


def prepare(settings: ModelSettings) -> None:
    """Download and export whichever models are not in the cache yet."""
    for name in _embedder_names(settings):
        prepared(settings.model_cache, "embedder", name)
    prepared(settings.model_cache, "reranker", settings.reranker_model)


def _embedder_names(settings: ModelSettings) -> list[str]:
    # The bundled heads understand only the default encoder's vectors, so it runs beside any other.
    return list(dict.fromkeys([DEFAULT_ENCODER, settings.encoder_model, *settings.domain_encoders.values()]))


class Encoder:
    def __init__(self, settings: ModelSettings, *, on_gpu: bool = True) -> None:
        """`on_gpu` holds only where there is one."""
        self._settings = settings
        self._device = "cuda" if on_gpu and has_gpu() else None
        self._embedders = {
            name: Embedder(settings.model_cache, name, self._device) for name in _embedder_names(settings)
        }
        self._domain_head, self._split_head = DomainHead.load(), load_head(SPLIT_HEAD)
        self._segmenter: Segmenter = (
            HeadSegmenter(load_head(TOPIC_HEAD)) if settings.segmenter == "head" else CosineSegmenter()
        )
        self._tuned = Versions(lambda folder: HeadSegmenter(load_head(folder / TOPIC_HEAD.name)), wait_s=2.0)

    def encode(self, texts: Sequence[str], *, query: bool = False) -> list[Encoding]:
        """`query` matters only to a model that has one prompt for queries and another for documents."""
        return self._encodings(texts, self._embedders[DEFAULT_ENCODER].embed(texts), query=query)

    def segment(self, turns: Sequence[Turn], state: bytes, weights: Weights | None = None) -> Segmented:
        segmenter = (weights and self._tuned.get(weights)) or self._segmenter
        texts = [turn.text for turn in turns]
        for_heads = self._embedders[DEFAULT_ENCODER].embed(texts)
        starts = []
        for turn, chunks, inside in zip(turns, for_heads, self._second_requests(turns), strict=True):
            is_new = False
            if turn.role in ("user", "assistant") and turn.text.strip():
                is_new, state = segmenter.step(state, turn.role == "user", turn.text, pooled(chunks))
            starts.append([0, *inside] if is_new else inside)
        return Segmented(self._encodings(texts, for_heads, query=False), starts, state)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._reranker.score(query, texts)

    @cached_property
    def _reranker(self) -> Reranker:
        return Reranker(self._settings.model_cache, self._settings.reranker_model, self._device)

    def _encodings(self, texts: Sequence[str], for_heads: list[np.ndarray], *, query: bool) -> list[Encoding]:
        name = self._settings.encoder_model
        main = for_heads if name == DEFAULT_ENCODER else self._embedders[name].embed(texts, query=query)
        encodings = [
            Encoding(_packed(rows), self._domain_head.domains(text, chunks))
            for text, rows, chunks in zip(texts, main, for_heads, strict=True)
        ]
        for domain, name in self._settings.domain_encoders.items():
            likely = [index for index, encoding in enumerate(encodings) if is_likely(domain, encoding.domains)]
            own = self._embedders[name].embed([texts[index] for index in likely], query=query)
            for index, rows in zip(likely, own, strict=True):
                encodings[index].by_domain[domain] = _packed(rows)
        return encodings

    def _second_requests(self, turns: Sequence[Turn]) -> list[list[int]]:
        pieces = [pieces_of(turn.text) if turn.role == "user" else [] for turn in turns]
        vectors = map(pooled, self._embedders[DEFAULT_ENCODER].embed([piece.text for each in pieces for piece in each]))
        return [
            request_starts(self._split_head, each, np.array([next(vectors) for _ in each])) if each else []
            for each in pieces
        ]


def _packed(rows: np.ndarray) -> Vectors:
    return Vectors(rows.astype(np.float16).tobytes(), rows.shape[1])
