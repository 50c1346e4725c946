"""Turns a user's vectors before they leave. It keeps their dot products and hinders inversion; it is not encryption."""

import hashlib
import threading

import numpy as np
from cachetools import TTLCache, cached

from memory.stores.rows import User


def rotated(user: User, vectors: np.ndarray) -> np.ndarray:
    return vectors.astype(np.float32) @ _rotation(user.sealer.derive("vector rotation"), vectors.shape[-1])


@cached(TTLCache(64, 600), lock=threading.Lock())
def _rotation(seed: bytes, dim: int) -> np.ndarray:
    """Uniform among orthogonal matrices. numpy's own generators may change their streams between versions."""
    words = np.frombuffer(hashlib.shake_256(seed).digest(8 * dim * dim), "<u4").reshape(2, dim, dim)
    radius, angle = (words + 0.5) / 2**32
    q, r = np.linalg.qr(np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * angle))
    return (q * np.sign(np.diag(r))).astype(np.float32)  # the signs make it the same under every LAPACK
