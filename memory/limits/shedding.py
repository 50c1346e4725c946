"""Makes room in a Redis that is nearly full. Cached answers can be built again, and sessions cannot."""

from memory.engine import Engine
from memory.stores.volatile import Redis

FULL = 0.85
ROOMY = 0.8
_CACHED = (b"}:context:", b"}:preferences:")
_KEYS_PER_SCAN = 1000
_SCANS_PER_ROUND = 50


def memory_ratio(redis: Redis) -> float:
    info = redis.guarded(redis.client.info, "memory")
    room = info.get("maxmemory") or info.get("total_system_memory")
    return info["used_memory"] / room if room else 0.0


class Shedder:
    """`engine.part(Shedder)`. Each round goes on from where the last one stopped."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._cursor = engine, 0

    def shed(self) -> None:
        redis = self._engine.volatile
        if not isinstance(redis, Redis) or memory_ratio(redis) <= FULL:
            return
        for _ in range(_SCANS_PER_ROUND):
            self._cursor, keys = redis.guarded(redis.client.scan, self._cursor, "mnemoray:{*", _KEYS_PER_SCAN)
            if cached := [key for key in keys if any(mark in key for mark in _CACHED)]:
                self._engine.meter.count("shed_contexts", amount=redis.guarded(redis.client.delete, *cached))
            if not self._cursor or memory_ratio(redis) < ROOMY:
                return
