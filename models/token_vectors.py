"""The base encoder's token vectors. They are four fifths of its size and never trained, so no version carries them."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from models.taggers.span.weights import SpanConfig, base_folder

_TABLE = "embeddings.word_embeddings.weight"
_LENGTH_BYTES = 8


def base_model() -> Path:
    return base_folder(SpanConfig(labels=()))


def base_tokenizer() -> Path:
    return base_model() / "tokenizer.json"


@cache
def token_vectors() -> np.ndarray:
    """Mapped from the safetensors file, whose own reader would copy all 384 MB."""
    path = base_model() / "model.safetensors"
    with path.open("rb") as file:
        length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
        table = json.loads(file.read(length))[_TABLE]
    offset = _LENGTH_BYTES + length + table["data_offsets"][0]
    return np.asarray(np.memmap(path, "<f4", "r", offset, tuple(table["shape"])))
