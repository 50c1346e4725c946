"""Tells when a replica has more requests than it can answer in good time."""

import time
from collections import Counter
from collections.abc import Callable
from itertools import count, islice

from memory.errors import OverloadedError
from memory.settings import MemorySettings

SERVED_AT_ONCE = 128
"""The Gateway's threads. Later requests wait for one."""
_BUSY = "The server has more requests than it can answer. Retry in a moment."


class Crowd:
    """For the event loop alone, so it needs no lock."""

    def __init__(self, settings: MemorySettings, timer: Callable[[], float] = time.monotonic) -> None:
        self._most, self._max_wait_s, self._timer = settings.max_in_flight, settings.max_wait_s, timer
        self._arrivals: dict[int, float] = {}
        self._by_tenant: Counter[str] = Counter()
        self._tickets = count()

    def enter(self, tenant: str) -> int:
        """A burst may queue while the queue moves. Once it is slow, tenants with their share in it are refused."""
        present, now = len(self._arrivals), self._timer()
        if present >= self._most:
            raise OverloadedError(_BUSY)
        if present > SERVED_AT_ONCE and self._by_tenant[tenant] * len(self._by_tenant) >= present:
            first_waiting = next(islice(self._arrivals.values(), SERVED_AT_ONCE, None))
            if now - first_waiting > self._max_wait_s:
                raise OverloadedError(_BUSY)
        self._arrivals[ticket := next(self._tickets)] = now
        self._by_tenant[tenant] += 1
        return ticket

    def leave(self, tenant: str, ticket: int) -> None:
        del self._arrivals[ticket]
        self._by_tenant[tenant] -= 1
        if not self._by_tenant[tenant]:
            del self._by_tenant[tenant]
