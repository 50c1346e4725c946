"""The server's part of a vault: 256 random bits, wrapped under a key that is replaced every hour."""

import os
from datetime import datetime
from typing import Any

from sqlalchemy import select

from memory.behaviour.bulk import each_user
from memory.engine import Engine
from memory.privacy.sealing import Sealer
from memory.stores.database import AnyRow
from memory.stores.rows import User
from memory.vault.schema import vaults

_WRAPPING = select(vaults.c.share_salt, vaults.c.wrapped_share)


def wrap_share(engine: Engine, user: User, share: bytes, now: datetime) -> dict[str, Any]:
    """The columns that hold it."""
    salt = os.urandom(16)
    return {"share_salt": salt, "wrapped_share": _wrapper(engine, user, salt).seal(share, "share"), "wrapped_at": now}


def unwrap_share(engine: Engine, user: User, row: AnyRow) -> bytes:
    return _wrapper(engine, user, row.share_salt).open(row.wrapped_share, "share")


def rewrap_shares(engine: Engine) -> None:
    each_user(engine, select(vaults.c.owner), _rewrap)


def _rewrap(engine: Engine, user: User) -> None:
    """The share itself stays, so no value is touched. One UPDATE swaps the wrapping, unless a rekey came first."""
    if row := engine.database.row(_WRAPPING.filter_by(owner=user.epoch)):
        wrapping = wrap_share(engine, user, unwrap_share(engine, user, row), engine.clock())
        with engine.database.transaction() as connection:
            connection.execute(vaults.update().filter_by(owner=user.epoch, share_salt=row.share_salt), wrapping)


def _wrapper(engine: Engine, user: User, salt: bytes) -> Sealer:
    """From the user's key, so that their erasure ends the vault too."""
    return Sealer(user.sealer.derive(f"vault share {salt.hex()}"), engine.settings.cipher)
