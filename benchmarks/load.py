"""Many users at once, through HTTP: `python -m benchmarks.load DATA`.

It starts PostgreSQL, Redis and the service itself, on the cores that also send the load.
"""

import time
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Annotated

import redis
import typer
from sqlalchemy import NullPool, create_engine

from benchmarks.crowd import MIX, READS, Crowd, Stage, staged
from benchmarks.population import MESSAGES, user_id
from benchmarks.traffic import Outcome, at_rate, call, flat_out

SIZES = [10_000, 1_000_000]
CONNECTIONS = 32
SESSION_MESSAGES = 10
_SAMPLED = 100
_COLUMNS = "users | calls | sent | answers a second | context ms | cold ms | recall ms | write ms | refused or degraded"
_SCANS = "SELECT relname, seq_scan, seq_tup_read / seq_scan FROM pg_stat_user_tables WHERE seq_tup_read > 0"


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder that holds recall/.")],
    size: Annotated[list[int], typer.Option(min=2000, help="A number of users; repeat it for more.")] = SIZES,
    seconds: Annotated[float, typer.Option(min=1, help="Of each row at a fixed rate; a peak takes a third.")] = 30,
    replicas: Annotated[int, typer.Option(min=1, help="Of the Gateway.")] = 1,
) -> None:
    """Times are median / p95. The fixed rates come from the first size's peaks, and are the same for every size."""
    with staged(data, replicas) as stage:
        api, rates = stage.service, None
        print(f"| {_COLUMNS} |\n{'|---' * 9}|")
        for users in sorted(size):
            stage.population.grow_to(users)
            _each_database(stage, "VACUUM ANALYZE", "CHECKPOINT", "SELECT pg_stat_reset()")
            crowd = Crowd(stage)
            flat_out(api, crowd.each_active(), CONNECTIONS, 600)
            flat_out(api, crowd.mixed(MIX), CONNECTIONS, 3)
            peaks = []
            for name, calls in [
                ("empty route", repeat(call(api, "warm", "/healthz"))),
                ("warm", crowd.mixed({"warm": 1})),
                ("everything", crowd.mixed(MIX)),
            ]:
                peaks.append(_show(users, name, "flat out", flat_out(api, calls, CONNECTIONS, seconds / 3)).rate)
            rates = rates or [(READS, peaks[1] / 2), (MIX, peaks[2] / 2), (MIX, peaks[1] / 2)]
            for mix, rate in rates:
                outcome = at_rate(api, crowd.mixed(mix), rate, seconds)
                _show(users, "everything" if mix is MIX else "warm and cold", f"{rate:.0f} a second", outcome)
        overload = at_rate(api, crowd.mixed(MIX), 1.5 * peaks[2], seconds / 3)
        _show(users, "everything", f"{1.5 * peaks[2]:.0f} a second", overload)
        print(f"\nA 503 took {_spread(overload, '503')} ms. There are {stage.population.rows:,} seeded rows.")
        scans = [f"{name} {count} times, {rows} rows" for name, count, rows in _each_database(stage, _SCANS)]
        print(f"Tables read without an index at the last size: {'; '.join(scans) or 'none'}.")
        usual, large = _redis_bytes(stage, crowd)
        print(
            f"Redis for a user with a context and a session of {SESSION_MESSAGES} messages: {usual:.0f} bytes, ", end=""
        )
        print(f"or {large:.0f} if their context is full.")


def _show(users: int, calls: str, sent: str, outcome: Outcome) -> Outcome:
    times = [_spread(outcome, *kinds) for kinds in (("warm", "cold"), ("cold",), ("recall",), ("write",))]
    faults = ", ".join(f"{name} x{count}" for name, count in outcome.faults.items()) or "-"
    print(f"| {' | '.join([f'{users:,}', calls, sent, f'{outcome.rate:.0f}', *times, faults])} |", flush=True)
    return outcome


def _spread(outcome: Outcome, *kinds: str) -> str:
    return f"{outcome.ms(50, *kinds):.1f} / {outcome.ms(95, *kinds):.1f}".replace("nan / nan", "-")


def _each_database(stage: Stage, *statements: str) -> list[tuple[object, ...]]:
    """The rows of the last statement."""
    rows: list[tuple[object, ...]] = []
    for url in stage.database_urls:
        with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
            rows += map(tuple, [connection.exec_driver_sql(statement) for statement in statements][-1])
    return rows


def _redis_bytes(stage: Stage, crowd: Crowd) -> Iterator[float]:
    """By the server's own count, for users who have said little and who have said much."""
    server = redis.Redis.from_url(stage.redis_url)
    time.sleep(12)  # until writes are no longer deferred
    for messages in sorted(set(MESSAGES)):
        sample = [n for n in range(stage.population.size) if MESSAGES[n % len(MESSAGES)] == messages][:_SAMPLED]
        server.flushall()
        flat_out(stage.service, (crowd.write(number, SESSION_MESSAGES) for number in sample), 2, 600)
        contexts = (call(stage.service, "warm", "/v1/context", user_id=user_id(number)) for number in sample)
        flat_out(stage.service, contexts, 2, 600)
        yield sum(server.memory_usage(key, samples=0) or 0 for key in server.scan_iter()) / len(sample)


if __name__ == "__main__":
    typer.run(main)
