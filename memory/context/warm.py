"""Finished answers, kept sealed in the volatile store, that hold for one revision of a user."""

import random
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from msgspec import Struct

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.stores.rows import User
from mnemoray.wire.memories import Memory

LIFE = timedelta(hours=72)
_JITTER = 0.1
_VARIANTS = 4
"""How many differently asked answers of one kind a user may have kept at once."""
_ANY_TIME = datetime(2030, 1, 1, tzinfo=UTC)
_SHAPE = Memory(id="", kind="note", text="", said_at=_ANY_TIME, valid_from=_ANY_TIME).model_dump_json().encode()
"""What every context repeats. A copy that was packed with another version's shape does not open, and is built anew."""


class _Warm(Struct, array_like=True):
    revision: int
    variant: str
    until: datetime
    packed: bytes


class Place(NamedTuple):
    """Where one answer is kept."""

    user: User
    name: str
    variant: str


def place(user: User, kind: str, asked: object) -> Place:
    variant = user.sealer.digest(user.ref, asked)
    return Place(user, f"{kind}:{int(variant, 16) % _VARIANTS}", variant)


def kept(engine: Engine, places: Sequence[Place]) -> list[bytes | None]:
    try:
        found = engine.volatile.get_many([(each.user.epoch, each.name) for each in places])
    except UnavailableError:
        return [None] * len(places)
    now = engine.clock()
    return [sealed and _still_good(each, sealed, now) for each, sealed in zip(places, found, strict=True)]


def warm(engine: Engine, at: Place, build: Callable[[], tuple[bytes, datetime | None]]) -> bytes:
    """`build` gives the answer, and when it stops being true though nothing is written, if ever."""
    with engine.users.turn(at.user):  # A stampede queues here, and all but the first find it kept.
        if answer := kept(engine, [at])[0]:
            return answer
        with engine.users.read(at.user) as snapshot:
            answer, until = build()
        life = LIFE * random.uniform(1 - _JITTER, 1 + _JITTER)
        held = _Warm(snapshot.revision, at.variant, until or engine.clock() + life, _pack(answer))
        with suppress(UnavailableError):
            engine.volatile.put(at.user.epoch, at.name, at.user.seal(held, at.name), life.total_seconds())
    return answer


def _pack(answer: bytes) -> bytes:
    packer = zlib.compressobj(zdict=_SHAPE)
    return packer.compress(answer) + packer.flush()


def _still_good(at: Place, sealed: bytes, now: datetime) -> bytes | None:
    with suppress(InvalidTag, zlib.error):
        held: _Warm = at.user.open(sealed, at.name, _Warm)
        if (held.revision, held.variant) == (at.user.revision, at.variant) and now < held.until:
            return zlib.decompressobj(zdict=_SHAPE).decompress(held.packed)
    return None
