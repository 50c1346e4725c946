"""The background work of erasure."""

from threading import Event

from memory.engine import Engine
from memory.erasure.purging import purge_due, replay_erasures
from memory.upkeep.schedule import Job


def _has_replayed(_: Engine) -> Event:
    return Event()


def _replay_at_start(engine: Engine) -> None:
    """The database's own tools put data back while the service is stopped."""
    if not (done := engine.part(_has_replayed)).is_set():
        replay_erasures(engine)
        done.set()


JOBS = [
    Job("erasure", purge_due),
    Job("erasure replay", _replay_at_start),
    Job("nightly erasure replay", replay_erasures, cron="5 3 * * *"),
]
