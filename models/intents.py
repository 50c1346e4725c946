"""A tenant's intents: a linear head on the frozen encoder's vector and on n-grams, plus a fine-tuned encoder."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from models.embedder import Embedder, pooled
from models.heads import load_head
from models.onnx import open_session
from models.settings import DEFAULT_ENCODER
from models.taggers.span.decoding import softmax
from models.taggers.span.features import Featurizer, by_length, pad
from models.taggers.words import HAN
from models.token_vectors import base_tokenizer, token_vectors

NAMES_FILE, HEAD_FILE, NETWORK_FILE = "intents.json", "head.safetensors", "network.onnx"
BUCKETS = 1 << 15
MAX_CHARS = 600
"""An intent is read from the start of a text."""
_BATCH_TOKENS = 1024
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")


class Reader:
    """What all tenants' intent models share."""

    def __init__(self, model_cache: Path) -> None:
        self._embedder, self.featurize = Embedder(model_cache, DEFAULT_ENCODER), Featurizer(base_tokenizer())

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([pooled(chunks) for chunks in self._embedder.embed([text[:MAX_CHARS] for text in texts])])


shared_reader: Callable[[Path], Reader] = cache(Reader)


class IntentModel:
    def __init__(self, folder: Path, reader: Reader) -> None:
        self.names: list[str] = json.loads((folder / NAMES_FILE).read_bytes())
        self._head, self._reader = load_head(folder / HEAD_FILE), reader
        self._session = open_session(folder / NETWORK_FILE) if (folder / NETWORK_FILE).exists() else None

    def read(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        """Each text's likeliest intent, and its probability."""
        if not texts:
            return []
        return [(self.names[row.argmax()], float(row.max())) for row in self.chances(texts)]

    def chances(self, texts: Sequence[str]) -> np.ndarray:
        return softmax(self.logits(texts) * self._head["sharpness"])

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        head = self._head
        logits = self._reader.vectors(texts) @ head["vector"] + head["bias"]
        for row, text in zip(logits, texts, strict=True):
            buckets, counts = grams(text)
            row += weighed(counts, head["rarity"][buckets]) @ head["grams"][buckets]
        if self._session:
            features = [self._reader.featurize(text[:MAX_CHARS]) for text in texts]
            for batch in by_length(features, _BATCH_TOKENS):
                tokens, mask = pad([features[i].tokens for i in batch]), pad([features[i].segments for i in batch])
                logits[batch] += self._session.run(None, {"inputs": token_vectors()[tokens], "mask": mask})[0]
        return logits


def grams(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The buckets of a text's words, word pairs and pieces of words, and their counts. Hashed, so no word is stored."""
    words = _WORD.findall(text[:MAX_CHARS].lower())
    pieces = [f" {word} "[i : i + size] for word in words for size in (3, 4) for i in range(len(word) + 3 - size)]
    found = [*words, *map("+".join, pairwise(["^", *words, "$"])), *(f"#{piece}" for piece in pieces)]
    counts = Counter(zlib.crc32(gram.encode()) % BUCKETS for gram in found)
    return np.array(list(counts)), np.array(list(counts.values()), np.float32)


def weighed(counts: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """TF-IDF, at unit length."""
    values = (1 + np.log(counts)) * rarity
    return values / np.linalg.norm(values)
