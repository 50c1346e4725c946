"""The small trained heads that ship with the project. Each reads the default encoder's vectors."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

BUNDLED = Path(__file__).parent / "bundled"
Weights = dict[str, np.ndarray]


def load_head(path: Path) -> Weights:
    return {name: array.astype(np.float32) for name, array in load_file(path).items()}


def save_head(weights: Weights, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save({name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def perceptron(weights: Weights, inputs: np.ndarray) -> np.ndarray:
    """The logits of a head with one hidden layer."""
    hidden = np.maximum(inputs @ weights["hidden.weight"] + weights["hidden.bias"], 0)
    return hidden @ weights["out.weight"] + weights["out.bias"]
