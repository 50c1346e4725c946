"""Watches Redis's memory."""

from contextlib import suppress

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.limits.shedding import Shedder
from memory.upkeep.schedule import Job


def shed_cached_context(engine: Engine) -> None:
    with suppress(UnavailableError):
        engine.part(Shedder).shed()


JOBS = [Job("shedding", shed_cached_context)]
