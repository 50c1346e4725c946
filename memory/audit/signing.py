"""The installation's Ed25519 key, which signs receipts and checkpoints. It derives from the root key."""

from base64 import b64decode, b64encode
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from memory.engine import Engine
from mnemoray.wire.evidence import Signed, canonical


def public_key(engine: Engine) -> str:
    return b64encode(engine.part(_key).public_key().public_bytes_raw()).decode()


def sign(engine: Engine, statement: dict[str, Any]) -> Signed:
    signature = b64encode(engine.part(_key).sign(canonical(statement))).decode()
    return Signed(statement=statement, signature=signature, public_key=public_key(engine))


def is_ours(engine: Engine, signed: Signed) -> bool:
    try:
        engine.part(_key).public_key().verify(b64decode(signed.signature), canonical(signed.statement))
    except (InvalidSignature, ValueError):
        return False
    return True


def _key(engine: Engine) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(engine.keyring.root.derive("signing"))
