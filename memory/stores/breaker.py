"""A circuit breaker: stops calls to something that is failing, and tries it again now and then."""

import threading
import time
from collections import deque
from collections.abc import Callable


class Breaker:
    """Opens when more than `error_share` of the last `window_s` seconds' calls failed, once there are `min_calls`.

    While it is open it allows one trial each `cooldown_s`, and a trial that succeeds closes it.
    """

    def __init__(
        self,
        error_share: float,
        *,
        min_calls: int = 10,
        max_calls: int = 1000,
        window_s: float = 30.0,
        cooldown_s: float = 5.0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._error_share = error_share
        self._min_calls = min_calls
        self._max_calls = max_calls
        self._window_s = window_s
        self._cooldown_s = cooldown_s
        self._clock = clock
        self._calls: deque[tuple[float, bool]] = deque()
        self._errors = 0
        self._next_trial: float | None = None
        self._on_trial = False
        self._lock = threading.Lock()

    @property
    def is_open(self) -> bool:
        return self._next_trial is not None

    def allows(self) -> bool:
        with self._lock:
            if self._next_trial is None:
                return True
            now = self._clock()
            if now < self._next_trial:
                return False
            self._next_trial, self._on_trial = now + self._cooldown_s, True
            return True

    def record(self, ok: bool) -> None:
        with self._lock:
            if self._next_trial is None:
                self._count(ok)
            # Without a trial, this is a call that began before the breaker opened; it proves nothing.
            elif self._on_trial:
                self._on_trial = False
                if ok:
                    self._next_trial = None

    def _count(self, ok: bool) -> None:
        now = self._clock()
        self._calls.append((now, ok))
        self._errors += not ok
        while len(self._calls) > self._max_calls or self._calls[0][0] < now - self._window_s:
            self._errors -= not self._calls.popleft()[1]
        if not ok and len(self._calls) >= self._min_calls and self._errors > self._error_share * len(self._calls):
            self._next_trial = now + self._cooldown_s
            self._calls.clear()
            self._errors = 0
