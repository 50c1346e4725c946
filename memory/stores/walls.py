"""Whose rows the running code may see. On PostgreSQL, row-level security holds each query to it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

T = TypeVar("T")

EVERY = "*"
SET_WALLS = "SELECT set_config('mnemoray.tenant', %s, true), set_config('mnemoray.owner', %s, true)"
"""Until the end of the transaction, so that a pooled connection carries nothing over."""

walls = ContextVar("walls", default=(EVERY, EVERY))
"""A tenant, and owners separated by commas. Background work starts with none, since its queues span every user."""


@contextmanager
def within(tenant: str, *owners: str) -> Iterator[None]:
    """With no owner, all of the tenant's. A transaction keeps the walls that it began in."""
    token = walls.set((tenant, ",".join(owners) or EVERY))
    try:
        yield
    finally:
        walls.reset(token)


def lift_walls() -> None:
    """For the rest of an operator's request."""
    walls.set((EVERY, EVERY))


class WalledPool(ThreadPoolExecutor):
    """Work stays within the walls of the code that handed it over."""

    def submit(self, work: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        return super().submit(copy_context().run, work, *arguments, **named)
