"""The default encoder's vectors for training texts, remembered in a folder so that a second fit takes seconds."""

import json
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from models.embedder import Embedder, pooled
from models.settings import DEFAULT_ENCODER, ModelSettings

Embed = Callable[[Sequence[str]], np.ndarray]


def default_vectors() -> Embed:
    cache = ModelSettings().model_cache
    return VectorCache(Embedder(cache, DEFAULT_ENCODER), cache / "training-vectors")


class VectorCache:
    """For public and bundled texts only: the folder holds them unsealed."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder, self._folder = embedder, folder
        self._known: dict[str, np.ndarray] = {}
        folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(folder.glob("*.json")):
            self._known.update(zip(json.loads(path.read_text()), np.load(path.with_suffix(".npy")), strict=True))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if new := sorted(set(texts) - self._known.keys()):
            vectors = np.array([pooled(chunks) for chunks in self._embedder.embed(new)], np.float16)
            path = self._folder / uuid.uuid4().hex
            np.save(path.with_suffix(".npy"), vectors)
            path.with_suffix(".json").write_text(json.dumps(new))
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts], np.float32)
