"""Deletes what ended jobs left behind, which a killed process could not."""

from memory.engine import Engine
from memory.learning.queue import lately_ended
from memory.learning.registry import location
from models.registry import discard


def checkpoint_uri(engine: Engine, job_id: str) -> str:
    return f"{location(engine, job_id)}.checkpoint"


def sweep(engine: Engine, tenant: str) -> None:
    for job_id, status in lately_ended(engine, tenant):
        discard(checkpoint_uri(engine, job_id))
        discard(f"{checkpoint_uri(engine, job_id)}.draft")
        if status != "succeeded":
            discard(location(engine, job_id))
