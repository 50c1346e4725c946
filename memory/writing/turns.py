"""Lets the requests of one session run one after another."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from memory.errors import UnavailableError
from memory.writing.resends import RacedError

T = TypeVar("T")
_TRIES = 20
_guard = threading.Lock()
_locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()


def in_turn(name: Hashable, attempt: Callable[[], T]) -> T:
    """A lock orders this replica's requests. One that another replica overtakes starts again."""
    with _guard:
        lock = _locks.setdefault(name, threading.Lock())
    with lock:
        for _ in range(_TRIES):
            with suppress(RacedError):
                return attempt()
    raise UnavailableError("Too many requests are writing to this session at once. Retry the request.")
