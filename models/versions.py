"""A replica's loaded versions. One is loaded beside those that serve, so a switch holds up no other request."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Generic, TypeVar

from cachetools import LRUCache

from mnemoray.wire.training import Weights
from models.registry import fetched

T = TypeVar("T")

KEPT = 32
RETRY_S = 10.0
logger = logging.getLogger(__name__)


class Versions(Generic[T]):
    def __init__(self, load: Callable[[Path], T], wait_s: float | None = None) -> None:
        """`load` must leave nothing that reads the folder later."""
        self._load, self._wait_s = load, wait_s
        self._loads: LRUCache[str, tuple[float, Future[T | None]]] = LRUCache(KEPT)
        self._lock, self._loader = threading.Lock(), ThreadPoolExecutor(2, "versions")

    def get(self, weights: Weights, patient: bool = False) -> T | None:
        """None if it cannot be read, or, unless `patient`, not within `wait_s`. The bundled model then answers."""
        with self._lock:
            began, load = self._loads.get(weights.uri, (0.0, None))
            if load is None or (load.done() and load.result() is None and time.monotonic() - began > RETRY_S):
                began, load = self._loads[weights.uri] = time.monotonic(), self._loader.submit(self._read, weights)
        wait([load], None if patient else self._wait_s and max(began + self._wait_s - time.monotonic(), 0))
        return load.result() if load.done() else None

    def _read(self, weights: Weights) -> T | None:
        try:
            with fetched(weights.uri) as folder:
                return self._load(folder)
        except Exception as error:
            logger.error("Cannot load %s (%s); check MNEMORAY_ARTIFACTS_URI.", weights.name, type(error).__name__)
            return None
