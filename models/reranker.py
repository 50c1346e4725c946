"""Scores texts against a query with a cross-encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.chunks import chunks_of
from models.transformer import Transformer

_MAX_CHUNKS = 8
"""Bounds the time that one very long text can take; its later chunks are found by their own vectors."""
_SLACK_TOKENS = 12


class Reranker:
    def __init__(self, cache: Path, name: str, torch_device: str | None = None) -> None:
        self._model = Transformer(cache, "reranker", name, torch_device)

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """The logit of each text's best chunk. Of a long query, the first quarter of the model's window is read."""
        if not texts:
            return []
        tokenizer, query_tokens = self._model.tokenizer, self._model.max_tokens // 4
        query = chunks_of(query, tokenizer, query_tokens)[0]
        room = self._model.max_tokens - query_tokens - _SLACK_TOKENS
        chunks = [chunks_of(text, tokenizer, room)[:_MAX_CHUNKS] for text in texts]
        pairs = [tokenizer.encode(query, chunk) for each in chunks for chunk in each]
        logits = self._model.run([(pair.ids, pair.type_ids) for pair in pairs])
        return np.maximum.reduceat(logits, np.cumsum([0, *map(len, chunks[:-1])])).tolist()
