"""A master key that never leaves its PKCS#11 token."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from memory.errors import SetupError
from memory.settings import MemorySettings

MARK = b"\x11"
"""Leads what a token wrapped, where a sealed value has its cipher byte."""
LABEL = "mnemoray-master"
_NONCE_END = 13
_login = threading.Lock()
"""A token's login belongs to the process, so two sessions at once would log each other out."""


def wrap_under_new_key(settings: MemorySettings, secret: bytes) -> tuple[bytes, bytes]:
    """Returns the new key's id and the wrapped secret. Earlier keys stay in the token, for older backups."""
    key_id, nonce = os.urandom(16), os.urandom(_NONCE_END - 1)
    with _session(settings) as (pkcs11, session):
        guarded = {pkcs11.Attribute.SENSITIVE: True, pkcs11.Attribute.EXTRACTABLE: False}
        uses = pkcs11.MechanismFlag.ENCRYPT | pkcs11.MechanismFlag.DECRYPT
        key = session.generate_key(
            pkcs11.KeyType.AES, 256, id=key_id, label=LABEL, store=True, capabilities=uses, template=guarded
        )
        return key_id, MARK + nonce + key.encrypt(secret, **_gcm(pkcs11, nonce))


def unwrap(settings: MemorySettings, key_id: bytes, wrapped: bytes) -> bytes | None:
    """None if the token lacks that key."""
    with _session(settings) as (pkcs11, session):
        try:
            key = session.get_key(pkcs11.ObjectClass.SECRET_KEY, label=LABEL, id=key_id)
        except pkcs11.NoSuchKey:
            return None
        return key.decrypt(wrapped[_NONCE_END:], **_gcm(pkcs11, wrapped[1:_NONCE_END]))


def _gcm(pkcs11: Any, nonce: bytes) -> dict[str, Any]:
    return {"mechanism": pkcs11.Mechanism.AES_GCM, "mechanism_param": pkcs11.GCMParams(nonce, b"root")}


@contextmanager
def _session(settings: MemorySettings) -> Iterator[tuple[Any, Any]]:
    if not find_spec("pkcs11"):
        raise SetupError("MNEMORAY_PKCS11_MODULE needs an extra; in the clone, run pip install '.[pkcs11]'.")
    if not settings.pkcs11_pin:
        raise SetupError("The PKCS#11 token needs its PIN. Set MNEMORAY_PKCS11_PIN.")
    import pkcs11

    try:
        with _login:
            token = pkcs11.lib(str(settings.pkcs11_module)).get_token(token_label=settings.pkcs11_token)
            with token.open(rw=True, user_pin=settings.pkcs11_pin.get_secret_value()) as session:
                yield pkcs11, session
    except pkcs11.PKCS11Error as error:
        raise SetupError(
            f"The PKCS#11 token cannot be used ({type(error).__name__}). "
            "Check MNEMORAY_PKCS11_MODULE, MNEMORAY_PKCS11_TOKEN and MNEMORAY_PKCS11_PIN."
        ) from None
