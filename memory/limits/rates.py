"""Each tenant's rate limit: a token bucket on each replica, which is also charged what the others have spent."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from memory.access.caller import Caller
from memory.access.keys import FIRST_TENANT, require_operator
from memory.engine import Engine
from memory.errors import NotFoundError, RateLimitedError, UnavailableError
from memory.stores.volatile import Redis
from mnemoray.wire.operations import RateLimits

SYNC_S = 0.5
_STALE_S = 5
"""After a pause this long, what the others spent in it is not charged."""
_KIND = "rate limits"
_LIMITS = TypeAdapter(dict[str, int])


@dataclass(slots=True)
class _Bucket:
    tokens: float
    at: float
    spilt: float = 0
    unreported: int = 0
    total: int = 0
    """Every replica's requests, as Redis had them at `synced_at`."""
    synced_at: float = -math.inf


class Rates:
    """`engine.part(Rates)`. A request never waits for a store: without Redis each replica allows the whole limit."""

    def __init__(self, engine: Engine, timer: Callable[[], float] = time.monotonic) -> None:
        self._engine, self._timer, self._default = engine, timer, engine.settings.rate_limit
        self._lock, self._syncing = threading.Lock(), threading.Lock()
        self._limits: dict[str, int] = {}
        self._buckets: dict[str, _Bucket] = {}
        self._next_sync = -math.inf

    def spend(self, tenant: str) -> bool:
        """Raises past the limit, which allows a burst of one second's worth. True if it is time for a `sync`."""
        now, limit = self._timer(), self._limits.get(tenant, self._default)
        with self._lock:
            bucket = self._buckets.get(tenant) or self._buckets.setdefault(tenant, _Bucket(limit, now))
            earned = bucket.tokens + (now - bucket.at) * limit
            bucket.tokens, bucket.at = min(limit, earned), now
            bucket.spilt += earned - bucket.tokens
            if bucket.tokens < 1:
                detail = f"The tenant is over its limit of {limit} requests a second. Slow down, or have it raised."
                raise RateLimitedError(detail, math.ceil((1 - bucket.tokens) / limit))
            bucket.tokens -= 1
            bucket.unreported += 1
            if due := now >= self._next_sync:
                self._next_sync = now + SYNC_S
        return due

    def sync(self) -> None:
        """It blocks, so call it beside the request. If one is under way, this does nothing."""
        if not self._syncing.acquire(blocking=False):
            return
        try:
            with suppress(UnavailableError):
                if isinstance(self._engine.volatile, Redis):
                    self._exchange(self._engine.volatile)
            with suppress(UnavailableError):
                self.load_limits()
        finally:
            self._syncing.release()

    def load_limits(self) -> dict[str, int]:
        self._limits = _LIMITS.validate_json(self._engine.policies.document(FIRST_TENANT, _KIND).document or "{}")
        return self._limits

    def _exchange(self, redis: Redis) -> None:
        with self._lock:
            spent = [(tenant, one, one.unreported) for tenant, one in self._buckets.items() if one.unreported]
            for _, bucket, _ in spent:
                bucket.unreported = 0
        batch = redis.client.pipeline(transaction=False)
        for tenant, _, count in spent:
            key = f"mnemoray:rate:{self._engine.keyring.root.digest('rate', tenant)}"
            batch.incrby(key, count)
            batch.expire(key, 60)
        totals, now = redis.guarded(batch.execute)[::2], self._timer()
        with self._lock:
            for (_, bucket, count), total in zip(spent, totals, strict=True):
                if now - bucket.synced_at < _STALE_S:
                    # What the tenant earned meanwhile, and a full bucket could not hold, pays for the others first.
                    bucket.tokens -= max(0, total - bucket.total - count - bucket.spilt)
                bucket.total, bucket.synced_at, bucket.spilt = total, now, 0


def get_rate_limits(engine: Engine, caller: Caller) -> RateLimits:
    require_operator(caller)
    return RateLimits(default=engine.settings.rate_limit, tenants=engine.part(Rates).load_limits())


def set_rate_limit(engine: Engine, caller: Caller, tenant: str, requests_per_s: int | None) -> RateLimits:
    """None goes back to the default."""
    limits = {name: limit for name, limit in get_rate_limits(engine, caller).tenants.items() if name != tenant}
    if tenant not in engine.keys.tenants():
        raise NotFoundError("No tenant has this name.")
    limits |= {tenant: requests_per_s} if requests_per_s else {}
    engine.policies.store(caller, _KIND, _LIMITS.dump_json(limits).decode())
    return get_rate_limits(engine, caller)
