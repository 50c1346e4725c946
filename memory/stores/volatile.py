"""The store for what may be lost: sessions and warm context. Its values are sealed before they get here."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import redis
from cachetools import TLRUCache
from redis.backoff import NoBackoff
from redis.retry import Retry

from memory.errors import SetupError, UnavailableError
from memory.stores.breaker import Breaker

LONGEST_TTL_S = 4 * 24 * 3600


class Volatile(Protocol):
    """Each method raises UnavailableError when the store is down."""

    def get(self, owner: str, name: str) -> bytes | None: ...

    def get_many(self, keys: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """Each key is an owner and a name."""

    def put(self, owner: str, name: str, value: bytes, ttl_s: float) -> None: ...

    def delete(self, owner: str, name: str) -> None: ...

    def drop(self, owner: str) -> int:
        """Delete all that the owner has, and say how much that was."""


class InProcess:
    def __init__(self, max_bytes: int = 256 << 20, timer: Callable[[], float] = time.monotonic) -> None:
        self._lock = threading.Lock()
        self._items: TLRUCache[tuple[str, str], tuple[bytes, float]] = TLRUCache(
            max_bytes, lambda _, item, now: now + item[1], timer, getsizeof=lambda item: len(item[0]) + 300
        )

    def get(self, owner: str, name: str) -> bytes | None:
        with self._lock:
            item = self._items.get((owner, name))
        return item[0] if item else None

    def get_many(self, keys: Sequence[tuple[str, str]]) -> list[bytes | None]:
        return [self.get(*key) for key in keys]

    def put(self, owner: str, name: str, value: bytes, ttl_s: float) -> None:
        with self._lock:
            self._items[owner, name] = value, ttl_s

    def delete(self, owner: str, name: str) -> None:
        with self._lock:
            self._items.pop((owner, name), None)

    def drop(self, owner: str) -> int:
        with self._lock:
            return sum(self._items.pop(key, None) is not None for key in list(self._items) if key[0] == owner)


class Redis:
    """The owner is the hash tag, for a proxy that shards. A sorted set lists each one's names by deadline."""

    def __init__(self, url: str, ca_file: Path | None = None) -> None:
        tls: dict[str, Any] = {"ssl_ca_certs": str(ca_file)} if ca_file and url.startswith("rediss:") else {}
        try:
            self.client = redis.Redis.from_url(
                url,
                socket_timeout=0.5,
                socket_connect_timeout=0.5,
                retry=Retry(NoBackoff(), 1),
                max_connections=256,  # Past its default of 100 the pool raises, and a Gateway has more threads.
                protocol=2,  # Most proxies refuse RESP3.
                **tls,
            )
        except ValueError:
            raise SetupError("MNEMORAY_REDIS_URL must start with redis://, rediss:// or unix://.") from None
        self._breaker = Breaker(error_share=0.05)

    def get(self, owner: str, name: str) -> bytes | None:
        return self.guarded(self.client.get, _key(owner, name))

    def get_many(self, keys: Sequence[tuple[str, str]]) -> list[bytes | None]:
        batch = self.client.pipeline(transaction=False)  # MGET would refuse keys of several shards.
        for key in keys:
            batch.get(_key(*key))
        return self.guarded(batch.execute) if keys else []

    def put(self, owner: str, name: str, value: bytes, ttl_s: float) -> None:
        names, now = _key(owner, ""), time.time()
        batch = self.client.pipeline(transaction=False)
        batch.zremrangebyscore(names, 0, now - 3600)  # An hour late, for clocks that differ.
        batch.zadd(names, {name: now + ttl_s})
        batch.expire(names, LONGEST_TTL_S)
        batch.set(_key(owner, name), value, px=max(1, int(ttl_s * 1000)))
        self.guarded(batch.execute)

    def delete(self, owner: str, name: str) -> None:
        self.guarded(self.client.delete, _key(owner, name))

    def drop(self, owner: str) -> int:
        keys = [_key(owner, name.decode()) for name in self.guarded(self.client.zrange, _key(owner, ""), 0, -1)]
        dropped = self.guarded(self.client.delete, *keys) if keys else 0
        self.delete(owner, "")
        return dropped

    def guarded(self, command: Callable[..., Any], *arguments: Any) -> Any:
        if not self._breaker.allows():
            raise UnavailableError("Redis is failing, and is left alone for a few seconds.")
        try:
            result = command(*arguments)
        except redis.RedisError as error:
            self._breaker.record(False)
            raise UnavailableError("Redis did not answer.") from error
        self._breaker.record(True)
        return result


def _key(owner: str, name: str) -> str:
    return f"mnemoray:{{{owner}}}:{name}"
