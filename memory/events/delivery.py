"""Gives each sink its turns, in a thread of its own, so that a dead sink delays no other."""

import logging
import threading
from contextlib import ExitStack
from datetime import timedelta

from cachetools import TTLCache
from sqlalchemy import exists, select

from memory.engine import Engine
from memory.events.schema import deliveries, sinks
from memory.events.senders import Sender, sender_for
from memory.events.sinks import settings_of
from memory.events.turn import LONGEST_PAUSE_S, Hold, Turn
from memory.stores.database import AnyRow

LEASE = timedelta(seconds=60)
"""After this long, another Keeper takes over from one that died."""
_AFTER_A_FAULT = timedelta(seconds=10)

_log = logging.getLogger(__name__)


class Couriers:
    """Senders and holds are kept under a sink's sealed settings, so a sink that is set again starts afresh.

    Holds only space out the retries. The order is in the queue, so a restart or a second Keeper breaks nothing.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()
        self._senders: TTLCache[bytes, Sender] = TTLCache(1000, 300)
        self._holds: TTLCache[bytes, dict[str, Hold]] = TTLCache(1000, 2 * LONGEST_PAUSE_S)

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
        try:
            turn = self._deliver(sink)
            reason, is_clear, due_at = turn.failure, not turn.held, turn.down_until or engine.clock()
        except Exception as error:  # Whatever it was, the events stay queued.
            reason, is_clear, due_at = type(error).__name__, False, engine.clock() + _AFTER_A_FAULT
        outcome: dict[str, object] = {"failures": 0, "last_error": None} if is_clear else {}
        if reason:
            outcome = {"failures": sink.failures + 1, "last_error": reason}
            _log.warning("The sink %r of the tenant %r failed: %s.", sink.name, sink.tenant, reason)
        with engine.database.transaction() as connection:
            connection.execute(this.filter_by(due_at=leased_until).values(due_at=due_at, **outcome))

    def _deliver(self, sink: AnyRow) -> Turn:
        with self._lock:
            for _, stale in self._senders.expire():
                stale.close()
            sender, holds = self._senders.pop(sink.sealed, None), self._holds.get(sink.sealed, {})
        sender = sender or sender_for(settings_of(self._engine, sink).target, self._engine.settings.tls_ca)
        with ExitStack() as unless_kept:
            unless_kept.callback(sender.close)
            (turn := Turn(self._engine, sink, sender, holds)).run()
            with self._lock:
                self._holds[sink.sealed] = turn.held
                if not turn.failure:  # A Kafka producer that has had a fatal error never sends again.
                    self._senders[sink.sealed] = sender
                    unless_kept.pop_all()
        return turn
