"""Changing the master key re-wraps the root key and nothing else, so a running replica never notices."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import select

from memory.errors import ConflictError
from memory.keys.master import Wrapping
from memory.stores.keyring import CURRENT, Keyring, root_keys, unwrap_root
from mnemoray.wire.master_key import MasterKey

MAX_AGE = timedelta(days=90)
_IS_CURRENT = root_keys.c.name == CURRENT


def describe(keyring: Keyring, now: datetime) -> MasterKey:
    rows = keyring.database.rows(select(root_keys))
    (current,) = [row for row in rows if row.name == CURRENT]
    return MasterKey(
        source=keyring.master.source,
        in_token=Wrapping(current.salt, current.wrapped).in_token,
        cipher=keyring.cipher,
        rotated_at=current.wrapped_at,
        overdue=now - current.wrapped_at > MAX_AGE,
        older_keys=len(rows) - 1,
    )


def rotate(keyring: Keyring, now: datetime) -> MasterKey:
    """For a key in the data folder or a token, which every replica finds by itself."""
    return _replace(keyring, now, keyring.master.wrap_under_new_key, keep_old=False)


def add(keyring: Keyring, key: str, now: datetime) -> MasterKey:
    """For a key that the operator hands out. Older ones work until `retire`, for replicas that restart meanwhile."""

    def wrap(root: bytes) -> Wrapping:
        return keyring.master.wrap_under(key, root)

    if keyring.master.holds(key):
        raise ConflictError("That is the master key in use. Give a new one.")
    return _replace(keyring, now, wrap, keep_old=True)


def retire(keyring: Keyring, now: datetime) -> MasterKey:
    """From now on only the newest key opens the store."""
    with keyring.database.transaction() as connection:
        current = connection.execute(select(root_keys).where(_IS_CURRENT).with_for_update()).one()
        if keyring.master.unwrap(Wrapping(current.salt, current.wrapped)) is None:
            raise ConflictError("The service still has an older master key. Give it the new one, then retire the old.")
        connection.execute(root_keys.delete().where(~_IS_CURRENT))
    return describe(keyring, now)


def _replace(keyring: Keyring, now: datetime, wrap: Callable[[bytes], Wrapping], *, keep_old: bool) -> MasterKey:
    with keyring.database.transaction() as connection:
        old = connection.execute(select(root_keys).where(_IS_CURRENT).with_for_update()).one()
        new = wrap(unwrap_root(connection.execute(select(root_keys)).all(), keyring.master))
        if keep_old:
            connection.execute(root_keys.insert(), old._asdict() | {"name": f"older {secrets.token_hex(8)}"})
        else:
            connection.execute(root_keys.delete().where(~_IS_CURRENT))
        connection.execute(root_keys.update().where(_IS_CURRENT), new._asdict() | {"wrapped_at": now})
    return describe(keyring, now)
