"""The queues of the write path."""

from contextlib import suppress

from memory.engine import Engine
from memory.errors import ErasingError, UnavailableError
from memory.upkeep.due import due
from memory.upkeep.expiry import expire
from memory.upkeep.schedule import Job
from memory.writing.checks import run_check
from memory.writing.finishing import finish


def finish_statements(engine: Engine) -> None:
    for user, statement_ids in due(engine, "finish", limit=200):
        with suppress(UnavailableError, ErasingError):
            finish(engine, user, statement_ids)


def retry_checks(engine: Engine) -> None:
    for user, fact_ids in due(engine, "check"):
        for fact_id in fact_ids:
            run_check(engine, user, fact_id)


def expire_memories(engine: Engine) -> None:
    for user, record_ids in due(engine, "expire"):
        expire(engine, user, record_ids)


JOBS = [Job("finish", finish_statements), Job("business checks", retry_checks), Job("expiry", expire_memories)]
