"""Works through each sink's queue, in a thread of its own, so that a dead sink delays no other."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from cachetools import TTLCache
from sqlalchemy import exists, select

from memory.engine import Engine
from memory.events.announcing import event_of, sealer_of
from memory.events.schema import deliveries, sinks
from memory.events.senders import RefusedError, Sender, sender_for
from memory.events.sinks import settings_of
from memory.stores.database import AnyRow

LEASE = timedelta(seconds=60)
"""After this long, another Keeper takes over from one that died."""
LONGEST_PAUSE_S = 300
_TURN_S = 20.0
"""No call starts later than this into a lease."""
_BATCH = 500
_USERS_AT_ONCE = 8

_log = logging.getLogger(__name__)


class Couriers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()
        self._senders: TTLCache[bytes, Sender] = TTLCache(1000, 300)

    def dispatch(self) -> None:
        """Starts a turn for each sink that is due and has events waiting, and does not wait for it."""
        self._threads = {sink_id: thread for sink_id, thread in self._threads.items() if thread.is_alive()}
        due = select(sinks).where(
            sinks.c.due_at <= self._engine.clock(), exists().where(deliveries.c.sink == sinks.c.id)
        )
        for sink in self._engine.database.rows(due):
            if sink.id not in self._threads:
                self._threads[sink.id] = threading.Thread(target=self._turn, args=(sink,), name="sink", daemon=True)
                self._threads[sink.id].start()

    def wait(self) -> None:
        for thread in self._threads.values():
            thread.join()

    def close(self) -> None:
        self.wait()
        for sender in self._senders.values():
            sender.close()

    def _turn(self, sink: AnyRow) -> None:
        engine, leased_until = self._engine, self._engine.clock() + LEASE
        this = sinks.update().filter_by(id=sink.id)
        with engine.database.transaction() as connection:
            if not connection.execute(this.filter_by(due_at=sink.due_at).values(due_at=leased_until)).rowcount:
                return
        failures, pause_s, reason = 0, 0, None
        try:
            self._deliver(sink)
        except Exception as error:  # Whatever it was, the events stay queued.
            failures, pause_s = sink.failures + 1, min(2 ** min(sink.failures, 20), LONGEST_PAUSE_S)
            reason = str(error) if isinstance(error, RefusedError) else type(error).__name__
            _log.warning("The sink %r of the tenant %r failed: %s.", sink.name, sink.tenant, reason)
        outcome = {"due_at": engine.clock() + timedelta(seconds=pause_s), "failures": failures, "last_error": reason}
        with engine.database.transaction() as connection:
            connection.execute(this.filter_by(due_at=leased_until).values(outcome))

    def _deliver(self, sink: AnyRow) -> None:
        database, deadline, sender = self._engine.database, time.monotonic() + _TURN_S, self._sender(sink)
        oldest = select(deliveries).filter_by(sink=sink.id).order_by(deliveries.c.id).limit(_BATCH)
        while time.monotonic() < deadline and (rows := database.rows(oldest)):
            by_owner, done = defaultdict(list), list[int]()
            for row in rows:
                by_owner[row.owner].append(row)
            with ThreadPoolExecutor(_USERS_AT_ONCE) as pool:
                lanes = [pool.submit(self._send, sender, sink, own, deadline, done) for own in by_owner.values()]
            if done:
                with database.transaction() as connection:
                    connection.execute(deliveries.delete().where(deliveries.c.id.in_(done)))
            for lane in lanes:
                lane.result()

    def _send(self, sender: Sender, sink: AnyRow, rows: Sequence[AnyRow], deadline: float, done: list[int]) -> None:
        """One user's events, in order. It stops at the first that fails."""
        for start in range(0, len(rows), sender.events_per_call):
            if time.monotonic() > deadline:
                return
            part = rows[start : start + sender.events_per_call]
            if sealer := sealer_of(self._engine, part[0].owner):
                sender.send([event_of(sealer, sink.tenant, row) for row in part])
            done.extend(row.id for row in part)

    def _sender(self, sink: AnyRow) -> Sender:
        """Kept under its sealed settings, so that a changed sink gets a new one."""
        with self._lock:
            for _, stale in self._senders.expire():
                stale.close()
            sender = self._senders.get(sink.sealed) or sender_for(settings_of(self._engine, sink).target)
            self._senders[sink.sealed] = sender
            return sender
