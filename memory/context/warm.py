"""Finished answers, kept sealed in the volatile store, that hold for one revision of a user."""

import random
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.stores.rows import User

LIFE = timedelta(hours=72)
_JITTER = 0.1
_VARIANTS = 4
"""How many differently asked answers of one kind a user may have kept at once."""


class _Warm(Struct, array_like=True):
    revision: int
    variant: str
    until: datetime
    packed: bytes


def warm(
    engine: Engine, user: User, kind: str, asked: object, build: Callable[[], tuple[bytes, datetime | None]]
) -> bytes:
    """`build` gives the answer, and when it stops being true though nothing is written, if ever."""
    variant, now = user.sealer.digest(asked), engine.clock()
    name = f"{kind}:{int(variant, 16) % _VARIANTS}"

    def kept() -> bytes | None:
        with suppress(UnavailableError):
            if sealed := engine.volatile.get(user.epoch, name):
                held: _Warm = user.open(sealed, name, _Warm)
                if (held.revision, held.variant) == (user.revision, variant) and now < held.until:
                    return zlib.decompress(held.packed)
        return None

    if answer := kept():
        return answer
    with engine.users.read(user) as snapshot:  # A stampede queues here, and all but the first find it kept.
        if answer := kept():
            return answer
        answer, until = build()
        life = LIFE * random.uniform(1 - _JITTER, 1 + _JITTER)
        held = _Warm(snapshot.revision, variant, until or now + life, zlib.compress(answer, 3))
        with suppress(UnavailableError):
            engine.volatile.put(user.epoch, name, user.seal(held, name), life.total_seconds())
    return answer
