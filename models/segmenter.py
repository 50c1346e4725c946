"""Decides, as each turn arrives, whether it starts a topic unit."""

from typing import Protocol

import numpy as np

from models.heads import BUNDLED, Weights, sigmoid
from models.topic_features import LOOKBACK, PAST, Features, observe

TOPIC_HEAD = BUNDLED / "segmenter" / "topics.safetensors"
COSINE_THRESHOLD = 0.6
_HIDDEN_STEPS = np.float32(127)
"""A GRU's state lies between -1 and 1, so a byte holds each number."""


class Segmenter(Protocol):
    def step(self, state: bytes, is_user: bool, text: str, vector: np.ndarray) -> tuple[bool, bytes]:
        """Whether the turn starts a unit, and the next state. A state left by other settings counts as empty."""


class CosineSegmenter:
    def step(self, state: bytes, is_user: bool, text: str, vector: np.ndarray) -> tuple[bool, bytes]:
        following = vector.astype("<f2").tobytes()
        starts = len(state) == len(following) and vector @ np.frombuffer(state, "<f2") < COSINE_THRESHOLD
        return bool(starts), following


class HeadSegmenter:
    """A few small GRUs that vote. Each weight's first axis counts them."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        voters, _, width = weights["gru.weight_hh_l0"].shape
        self._state = np.dtype([("past", PAST, LOOKBACK), ("hidden", "i1", (voters, width))])

    def step(self, state: bytes, is_user: bool, text: str, vector: np.ndarray) -> tuple[bool, bytes]:
        chance, following = self.chance(state, is_user, text, vector)
        return chance > self._weights["threshold"].item(), following

    def chance(self, state: bytes, is_user: bool, text: str, vector: np.ndarray) -> tuple[float, bytes]:
        known = len(state) == self._state.itemsize
        record = np.frombuffer(state if known else bytes(self._state.itemsize), self._state).copy()
        features, record["past"][0] = observe(record["past"][0], is_user, text, vector)
        chance, hidden = self._forward(features, vector, record["hidden"][0] / _HIDDEN_STEPS)
        record["hidden"][0] = np.rint(hidden * _HIDDEN_STEPS)
        return chance if known else 0.0, record.tobytes()

    def _forward(self, features: Features, vector: np.ndarray, hidden: np.ndarray) -> tuple[float, np.ndarray]:
        """The NumPy twin of the network in training/topics/network.py."""
        meaning = np.tanh(self._layer("meaning.{}", vector))
        cues = self._weights["cues.weight"][:, features.cues].sum(axis=1) / np.sqrt(len(features.cues))
        turn = np.concatenate([meaning, np.tanh(cues), np.tile(features.measures, (len(hidden), 1))], axis=1)
        new = np.split(self._layer("gru.{}_ih_l0", turn), 3, axis=1)
        old = np.split(self._layer("gru.{}_hh_l0", hidden), 3, axis=1)
        reset, keep = sigmoid(new[0] + old[0]), sigmoid(new[1] + old[1])
        following = keep * hidden + (1 - keep) * np.tanh(new[2] + reset * old[2])
        mixed = np.maximum(self._layer("mix.{}", np.concatenate([turn, hidden, following], axis=1)), 0)
        return float(sigmoid(self._layer("out.{}", mixed)).mean()), following

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return (self._weights[name.format("weight")] @ inputs[..., None])[..., 0] + self._weights[name.format("bias")]
