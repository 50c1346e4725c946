"""The stores and models that the read and write paths work with."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from memory.access.keys import ApiKeys
from memory.clock import Clock, utc_now
from memory.erasure.watch import ErasureWatch
from memory.observability.meter import Meter
from memory.policy.tenants import Policies
from memory.ports import Encoder, Predictor, Tagger
from memory.settings import MemorySettings
from memory.stores.opening import open_stores
from memory.stores.users import Users
from memory.stores.volatile import InProcess, Redis, Volatile
from memory.stores.walls import WalledPool

T = TypeVar("T")


class Engine:
    """One for each replica, on stores that `opening.prepare` has made ready. It blocks, and is safe across threads."""

    def __init__(
        self,
        settings: MemorySettings,
        encoder: Encoder,
        tagger: Tagger,
        clock: Clock = utc_now,
        predictor: Predictor | None = None,
    ) -> None:
        self.settings, self.encoder, self.tagger, self.clock = settings, encoder, tagger, clock
        self.predictor = predictor
        self.database, self.keyring = open_stores(settings)
        self.meter = Meter(self.database)
        redis_url = settings.redis_url
        self.volatile: Volatile = Redis(redis_url.get_secret_value(), settings.tls_ca) if redis_url else InProcess()
        self.users = Users(self.database, self.keyring, clock, settings.cache_mb << 20)
        self.keys = ApiKeys(self.database, self.keyring.root, self.users, clock)
        self.policies = Policies(self.database, self.keyring.root, clock)
        self.erasure_watch = ErasureWatch(self.database, self.users, self.volatile, clock)
        self.pool = WalledPool(64, "engine")
        """For a request's concurrent steps, which must not wait on this pool themselves."""
        self._parts: dict[Any, Any] = {}
        self._parts_lock = threading.RLock()

    def part(self, build: Callable[["Engine"], T]) -> T:
        """The engine's one instance of something that a single feature needs, built at first use."""
        if build in self._parts:  # An event loop must not wait while another part is built.
            return self._parts[build]
        with self._parts_lock:
            if build not in self._parts:
                self._parts[build] = build(self)
            return self._parts[build]

    def close(self) -> None:
        self.erasure_watch.close()
        for part in self._parts.values():
            if hasattr(part, "close"):
                part.close()
        self.pool.shutdown(cancel_futures=True)
        self.meter.close()
        self.database.close()
        self.keyring.database.close()
