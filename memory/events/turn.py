"""One pass through a sink's queue. An event that fails holds back its own lane, and no other."""

import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from memory.engine import Engine
from memory.events.announcing import event_of, sealer_of
from memory.events.schema import deliveries
from memory.events.senders import DownError, RefusedError, Sender
from memory.events.sinks import is_wanted, settings_of
from memory.stores.database import AnyRow

LONGEST_PAUSE_S = 300
DOWN_AFTER = 16
"""Lanes in a row that could not reach the sink. Then it is left alone for a while."""
_TURN_S = 20.0
"""No call starts later than this into a lease."""
_BATCH = 500
_LANES_AT_ONCE = 8


@dataclass(frozen=True)
class Hold:
    failures: int
    until: datetime


class Turn:
    """A lane is one user's events, or one family of the tenant's own, such as `erasure.*`."""

    def __init__(self, engine: Engine, sink: AnyRow, sender: Sender, holds: dict[str, Hold]) -> None:
        self._engine, self._sink, self._sender, self._earlier = engine, sink, sender, holds
        self._patterns = settings_of(engine, sink).types
        self._deadline = time.monotonic() + _TURN_S
        self._unreached: list[datetime] = []
        self.held: dict[str, Hold] = {}
        """The lanes that still wait, once it has run."""
        self.failure: str | None = None
        self.down_until: datetime | None = None

    def run(self) -> None:
        oldest, after = select(deliveries).filter_by(sink=self._sink.id).order_by(deliveries.c.id).limit(_BATCH), 0
        while rows := self._engine.database.rows(oldest.where(deliveries.c.id > after)):
            if self._deliver(rows) < len(rows):
                after = rows[-1].id
            if self._is_over():
                self.held = self._earlier | self.held
                return

    def _is_over(self) -> bool:
        return time.monotonic() > self._deadline or self.down_until is not None

    def _deliver(self, rows: Sequence[AnyRow]) -> int:
        lanes, done, now = defaultdict(list), list[int](), self._engine.clock()
        for row in rows:
            lane = row.owner or row.type.partition(".")[0]
            if (hold := self._earlier.get(lane)) and hold.until > now:
                self.held.setdefault(lane, hold)
            if lane not in self.held:
                lanes[lane].append(row)
        with ThreadPoolExecutor(_LANES_AT_ONCE) as pool:
            list(pool.map(lambda lane: self._send_lane(lane, lanes[lane], done), lanes))
        if done:
            with self._engine.database.transaction() as connection:
                connection.execute(deliveries.delete().where(deliveries.c.id.in_(done)))
        return len(done)

    def _send_lane(self, lane: str, rows: Sequence[AnyRow], done: list[int]) -> None:
        """In order. It stops at the first that fails, whatever the cause, and the rest stay queued."""
        for start in range(0, len(rows), self._sender.events_per_call):
            if self._is_over():
                return
            part = rows[start : start + self._sender.events_per_call]
            try:
                self._send(part)
            except Exception as error:
                self._hold(lane, error)
                return
            done.extend(row.id for row in part)
            self._earlier.pop(lane, None)

    def _send(self, rows: Sequence[AnyRow]) -> None:
        """What the sink no longer asks for is dropped, and so are an erased user's events."""
        wanted = [row for row in rows if is_wanted(row.type, self._patterns)]
        if wanted and (sealer := sealer_of(self._engine, wanted[0].owner)):
            self._sender.send([event_of(sealer, self._sink.tenant, row) for row in wanted])
            self._unreached = []

    def _hold(self, lane: str, error: Exception) -> None:
        failures = self._earlier[lane].failures if lane in self._earlier else 0
        until = self._engine.clock() + timedelta(seconds=min(2 ** min(failures, 20), LONGEST_PAUSE_S))
        self.failure = str(error) if isinstance(error, RefusedError | DownError) else type(error).__name__
        self.held[lane] = Hold(failures + 1, until)
        self._unreached = [] if isinstance(error, RefusedError) else [*self._unreached, until]
        if len(unreached := self._unreached) >= DOWN_AFTER:
            self.down_until = max(unreached)
