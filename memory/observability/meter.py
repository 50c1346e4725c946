"""Counts in the replica's memory, and adds them to totals in SQL. So any replica can answer a scrape for all."""

import logging
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import Update, bindparam, select
from sqlalchemy.exc import IntegrityError

from memory.errors import UnavailableError
from memory.observability.schema import metric_values
from memory.stores.database import Database

FLUSH_S = 10.0
SLOW_SQL_S = 0.1
BUCKETS_S = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 5.0, 10.0)
BOUNDS = (*map(str, BUCKETS_S), "+Inf")

Series = tuple[str, ...]
"""A metric's name, then its labels' values. None holds a space, or anything that a caller chose."""

_ROW = metric_values.update().where(metric_values.c.series == bindparam("key"))
_ADD = _ROW.values(value=metric_values.c.value + bindparam("amount"))
_SET = _ROW.values(value=bindparam("amount"))


class Meter:
    """A kill loses the last few seconds' counts. While the database is down they wait here."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock, self._flushing = threading.Lock(), threading.Lock()
        self._pending: defaultdict[Series, float] = defaultdict(float)
        self._timer: threading.Timer | None = None
        self._closed = False
        database.on_statement = self._count_statement

    def count(self, *series: str, amount: float = 1) -> None:
        with self._lock:
            self._pending[series] += amount
            self._flush_soon()

    def time(self, seconds: float, *series: str) -> None:
        with self._lock:
            self._pending[*series, BOUNDS[bisect_left(BUCKETS_S, seconds)]] += 1
            self._pending[*series, "sum"] += seconds
            self._flush_soon()

    def set(self, gauges: Mapping[Series, float]) -> None:
        self._write(_SET, gauges)

    def totals(self) -> dict[Series, float]:
        self.flush()
        return {tuple(series.split(" ")): value for series, value in self._database.rows(select(metric_values))}

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                counts, self._pending = self._pending, defaultdict(float)
            try:
                self._write(_ADD, counts)
            except Exception:
                for series, amount in counts.items():
                    self.count(*series, amount=amount)
                raise

    def close(self) -> None:
        with self._lock:
            self._closed, timer = True, self._timer
        if timer:
            timer.cancel()
            with suppress(UnavailableError):
                self.flush()

    def _count_statement(self, seconds: float) -> None:
        """It starts no timer, or each flush would lead to another."""
        with self._lock:
            self._pending["sql_statements", "slow" if seconds > SLOW_SQL_S else "quick"] += 1

    def _flush_soon(self) -> None:
        if self._timer is None and not self._closed:
            self._timer = threading.Timer(FLUSH_S, self._flush_on_time)
            self._timer.daemon = True
            self._timer.start()

    def _flush_on_time(self) -> None:
        with self._lock:
            self._timer = None
        try:
            self.flush()
        except Exception as error:
            logging.getLogger(__name__).warning("Metrics wait for the next flush: %s", type(error).__name__)

    def _write(self, update: Update, amounts: Mapping[Series, float]) -> None:
        named = {" ".join(series): amount for series, amount in amounts.items()}
        if not named:
            return
        known = self._database.rows(select(metric_values.c.series).where(metric_values.c.series.in_(named)))
        missing = sorted(named.keys() - {row.series for row in known})
        # In one order on every replica, so that two flushes cannot deadlock.
        rows = [{"key": key, "amount": amount} for key, amount in sorted(named.items())]
        try:
            with self._database.transaction() as connection:
                if missing:
                    connection.execute(metric_values.insert(), [{"series": key, "value": 0} for key in missing])
                connection.execute(update, rows)
        except IntegrityError:  # Another replica made one of the rows first.
            self._write(update, amounts)
