"""Counts recalls in the replica's memory, and writes them in batches. A kill loses the last batch, and no more."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy import select

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.freshness.schema import recalls
from memory.freshness.usage import Use, seal_usage
from memory.stores.rows import User
from memory.stores.schema import users

FLUSH_S = 15.0
MAX_USERS = 50_000
"""While the database is down, the recalls of further users go uncounted."""
_USERS_PER_TRANSACTION = 100
_PAUSE_S = 0.03
"""Between transactions, or a flush of thousands would hold up the replica's requests."""


class _Shown(msgspec.Struct):
    id: str


class _Answer(msgspec.Struct):
    memories: list[_Shown]


_ANSWER = msgspec.json.Decoder(_Answer)


@dataclass(slots=True)
class _Batch:
    user: User
    counts: Counter[str]
    at: datetime


def count_recalls(engine: Engine, user: User | None, memory_ids: Iterable[str]) -> None:
    if user and (ids := list(memory_ids)):
        engine.part(Tally).add(user, ids)


def counted(engine: Engine, user: User, answer: bytes) -> bytes:
    """Counts the memories of a finished answer, which may be a warm copy, and hands it back."""
    count_recalls(engine, user, [memory.id for memory in _ANSWER.decode(answer).memories])
    return answer


class Tally:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock, self._flushing, self._closed = threading.Lock(), threading.Lock(), threading.Event()
        self._batches: dict[str, _Batch] = {}
        threading.Thread(target=self._flush_until_closed, name="recall counts", daemon=True).start()

    def add(self, user: User, memory_ids: list[str]) -> None:
        now = self._engine.clock()
        with self._lock:
            if batch := self._batches.get(user.epoch):
                batch.counts.update(memory_ids)
                batch.at = now
            elif len(self._batches) < MAX_USERS:
                self._batches[user.epoch] = _Batch(user, Counter(memory_ids), now)

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                waiting, self._batches = self._batches, {}
            epochs = sorted(waiting)
            try:
                for start in range(0, len(epochs), _USERS_PER_TRANSACTION):
                    self._closed.wait(_PAUSE_S if start else 0)
                    self._write(chunk := epochs[start : start + _USERS_PER_TRANSACTION], waiting)
                    for epoch in chunk:
                        del waiting[epoch]
            finally:
                with self._lock:
                    for epoch, batch in waiting.items():
                        if self._batches.setdefault(epoch, batch) is not batch:
                            self._batches[epoch].counts.update(batch.counts)

    def close(self) -> None:
        self._closed.set()
        with suppress(UnavailableError):
            self.flush()

    def _write(self, epochs: list[str], batches: dict[str, _Batch]) -> None:
        live = select(users.c.epoch).where(users.c.epoch.in_(epochs), users.c.ended_at.is_(None))
        with self._engine.database.transaction() as connection:
            held = connection.scalars(live.order_by(users.c.epoch).with_for_update(read=True))
            if rows := [{"owner": epoch, "folded": False, "sealed": _sealed(batches[epoch])} for epoch in held]:
                connection.execute(recalls.insert(), rows)

    def _flush_until_closed(self) -> None:
        while not self._closed.wait(FLUSH_S):
            try:
                self.flush()
            except Exception as error:
                logging.getLogger(__name__).warning("Recall counts wait for the next flush: %s", type(error).__name__)


def _sealed(batch: _Batch) -> bytes:
    day = batch.at.toordinal()
    return seal_usage(batch.user, {memory_id: Use(batch.at, {day: count}) for memory_id, count in batch.counts.items()})
