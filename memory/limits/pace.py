"""Judges by ordinary small writes whether the models should be left to the queue."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from memory.engine import Engine

SMALL_MESSAGES, SMALL_CHARS = 4, 4000
BULK_MESSAGES, BULK_CHARS = 50, 50_000
WINDOW = timedelta(seconds=30)
DEFER_FOR = timedelta(seconds=10)
SLOW_SHARE = 0.01
FEWEST_SLOW = 5
"""On a quiet service the 99th percentile is the one slowest write, and one pause is no overload."""


class Pace:
    """One for each replica: `engine.part(Pace)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, threading.Lock()
        self._writes: deque[datetime] = deque()
        self._slow: deque[datetime] = deque()
        self._until = engine.clock()
        self._bulk_begun = self._bulk_ended = 0

    @contextmanager
    def write(self, texts: Sequence[str]) -> Iterator[bool]:
        """Times the write of these new messages, and yields whether to defer its model work."""
        chars = sum(map(len, texts))
        if not texts:
            yield False
        elif len(texts) > BULK_MESSAGES or chars > BULK_CHARS:
            with self._bulk():
                yield self._defers()
        elif len(texts) > SMALL_MESSAGES or chars > SMALL_CHARS:
            yield self._defers()
        else:
            started, bulk_ended, deferred = time.perf_counter(), self._bulk_ended, self._defers()
            yield deferred
            self._engine.meter.time(seconds := time.perf_counter() - started, "write_seconds")
            # One that overlapped a bulk write may only have waited for it, which deferring would not mend.
            if not deferred and self._bulk_begun == bulk_ended:
                self.judge(seconds)

    def judge(self, seconds: float) -> None:
        with self._lock:
            self._writes.append(now := self._engine.clock())
            if seconds * 1000 > self._engine.settings.defer_above_ms:
                self._slow.append(now)
            for times in (self._writes, self._slow):
                while times and times[0] < now - WINDOW:
                    times.popleft()
            if len(self._slow) >= FEWEST_SLOW and len(self._slow) > SLOW_SHARE * len(self._writes):
                self._until = now + DEFER_FOR
                self._writes.clear()
                self._slow.clear()

    def _defers(self) -> bool:
        if defers := self._engine.clock() < self._until:
            self._engine.meter.count("deferred_writes")
        return defers

    @contextmanager
    def _bulk(self) -> Iterator[None]:
        with self._lock:
            self._bulk_begun += 1
        try:
            yield
        finally:
            with self._lock:
                self._bulk_ended += 1
