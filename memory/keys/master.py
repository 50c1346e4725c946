"""Wraps and unwraps the root key, with whichever master key the settings lead to."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidTag

from memory.clock import utc_now
from memory.errors import ConflictError, SetupError
from memory.keys import token
from memory.keys.private_files import write_private
from memory.privacy.sealing import Sealer
from memory.settings import MIN_MASTER_KEY_CHARS, MemorySettings
from mnemoray.wire.master_key import Source


class Wrapping(NamedTuple):
    salt: bytes
    """For a token, the id of its key."""
    wrapped: bytes

    @property
    def in_token(self) -> bool:
        return self.wrapped.startswith(token.MARK)


class Master:
    """It reads files and the token anew each time, so a replica that restarts finds a key that was rotated."""

    def __init__(self, settings: MemorySettings) -> None:
        self._settings = settings
        self.file = settings.master_key_file or settings.data_dir / "keys" / "master.key"

    @property
    def source(self) -> Source:
        settings = self._settings
        if settings.pkcs11_module:
            return "pkcs11"
        return "environment" if settings.master_key else "file" if settings.master_key_file else "data folder"

    def holds(self, key: str) -> bool:
        return self.source != "pkcs11" and key in self._texts()

    def wrap_first(self, root: bytes) -> Wrapping:
        if self.source == "pkcs11" or (self.source == "data folder" and not self.file.exists()):
            return self.wrap_under_new_key(root)
        return self.wrap_under(next(self._texts()), root)

    def wrap_under(self, key: str, root: bytes) -> Wrapping:
        if len(key) < MIN_MASTER_KEY_CHARS:
            raise SetupError(f"A master key needs at least {MIN_MASTER_KEY_CHARS} characters.")
        salt = os.urandom(16)
        return Wrapping(salt, self._stretched(key, salt).seal(root, "root"))

    def wrap_under_new_key(self, root: bytes) -> Wrapping:
        """The old key is kept, so the store opens whether or not the caller lives to save the result."""
        if self.source == "pkcs11":
            return Wrapping(*token.wrap_under_new_key(self._settings, root))
        if self.source != "data folder":
            raise ConflictError("This master key is set by the operator. Run `mnemoray master-key add` with a new one.")
        if self.file.exists():
            write_private(self.file.with_name(f"retired-{utc_now():%Y%m%dT%H%M%S%fZ}.key"), _read(self.file))
        write_private(self.file, key := secrets.token_urlsafe(32))
        return self.wrap_under(key, root)

    def unwrap(self, wrapping: Wrapping) -> bytes | None:
        """None if it was wrapped under a key that these settings do not lead to."""
        if wrapping.in_token:
            return token.unwrap(self._settings, *wrapping) if self.source == "pkcs11" else None
        for key in self._texts():
            with suppress(InvalidTag):
                return self._stretched(key, wrapping.salt).open(wrapping.wrapped, "root")
        return None

    def _texts(self) -> Iterator[str]:
        """Also read beside a token, so that a store can move into one."""
        if self._settings.master_key:
            yield self._settings.master_key.get_secret_value()
            return
        if self.source != "pkcs11" or self.file.exists():
            yield _read(self.file)
        if not self._settings.master_key_file:
            yield from map(_read, sorted(self.file.parent.glob("retired-*.key"), reverse=True))

    def _stretched(self, key: str, salt: bytes) -> Sealer:
        """An operator may have typed it."""
        return Sealer(hashlib.scrypt(key.encode(), salt=salt, n=2**14, r=8, p=1, dklen=32), self._settings.cipher)


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except FileNotFoundError:
        raise SetupError(f"The master key is missing. Restore {path}, or set MNEMORAY_MASTER_KEY.") from None
    except (OSError, UnicodeError):
        raise SetupError(f"Cannot read the master key in {path}. It must be a text file that we may read.") from None
