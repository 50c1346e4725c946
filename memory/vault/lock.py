"""How the three parts make a vault's key."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from memory.engine import Engine
from memory.privacy.sealing import Sealer
from memory.stores.database import AnyRow
from memory.stores.rows import User
from memory.vault.share import unwrap_share, wrap_share

ITERATIONS = 600_000


@dataclass(frozen=True)
class Parts:
    """The person's two parts. Stretching is slow on purpose, so it is done before any lock is taken."""

    salt: bytes
    iterations: int
    stretched: bytes = field(repr=False)
    device_secret: str = field(repr=False)


def stretch(passphrase: str, device_secret: str, row: AnyRow | None = None) -> Parts:
    """For the vault in `row`, or for a new one."""
    salt, iterations = (row.salt, row.iterations) if row else (os.urandom(16), ITERATIONS)
    typed = unicodedata.normalize("NFKC", passphrase).encode()  # Keyboards differ in how they compose a letter.
    return Parts(salt, iterations, hashlib.pbkdf2_hmac("sha256", typed, salt, iterations), device_secret)


def lock(engine: Engine, user: User, parts: Parts, values: dict[str, str], now: datetime) -> dict[str, Any]:
    """A vault's whole row. Each write takes a new share, so the key of one version opens no other."""
    share = os.urandom(32)
    sealed = _sealer(engine, parts, share).seal(msgspec.msgpack.encode(values), "vault")
    row = {"salt": parts.salt, "iterations": parts.iterations, "sealed": sealed, "failures": 0, "locked_until": None}
    return row | wrap_share(engine, user, share, now)


def unlock(engine: Engine, user: User, parts: Parts, row: AnyRow) -> dict[str, str] | None:
    """None if either part is wrong. Nothing tells which."""
    sealer = _sealer(engine, parts, unwrap_share(engine, user, row))
    try:
        return msgspec.msgpack.decode(sealer.open(row.sealed, "vault"), type=dict[str, str])
    except InvalidTag:
        return None


def _sealer(engine: Engine, parts: Parts, share: bytes) -> Sealer:
    material = share + parts.stretched + parts.device_secret.encode()  # The first two have fixed lengths.
    key = HKDF(SHA256(), 32, parts.salt, b"vault").derive(material)
    return Sealer(key, engine.settings.cipher)
