"""Texts to unit vectors, with a sentence-transformers model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.chunks import chunks_of
from models.transformer import Row, Transformer

_SLACK_TOKENS = 4


class Embedder:
    def __init__(self, cache: Path, name: str, torch_device: str | None = None) -> None:
        self._model = Transformer(cache, "embedder", name, torch_device)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> list[np.ndarray]:
        """For each text, one row for each of its chunks."""
        if not texts:
            return []
        prompt = self._model.prompts["query" if query else "document"]
        rows = {text: self._rows(prompt, text) for text in dict.fromkeys(texts)}
        vectors = unit(self._model.run([row for chunks in rows.values() for row in chunks]))
        parts = np.split(vectors, np.cumsum([len(chunks) for chunks in rows.values()])[:-1])
        by_text = dict(zip(rows, parts, strict=True))
        return [by_text[text] for text in texts]

    def _rows(self, prompt: str, text: str) -> list[Row]:
        tokenizer, longest = self._model.tokenizer, self._model.max_tokens
        encodings = [tokenizer.encode(prompt + text.strip())]
        if len(encodings[0]) > longest:
            room = longest - len(tokenizer.encode(prompt)) - _SLACK_TOKENS
            encodings = [tokenizer.encode(prompt + chunk.strip()) for chunk in chunks_of(text, tokenizer, room)]
        lead = len(tokenizer.encode(prompt.strip())) - 1 if prompt else 0
        return [(each.ids, [int(index >= lead) for index in range(len(each))]) for each in encodings]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def pooled(chunks: np.ndarray) -> np.ndarray:
    """One vector for a whole text."""
    return unit(chunks.mean(axis=0))
