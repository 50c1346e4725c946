"""Authenticated encryption and keyed hashes under one secret."""

import hmac
import os

import msgspec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_AES_256_GCM = b"\x01"
_NONCE_END = 13


class Sealer:
    """A sealed value is a cipher byte, a nonce and the ciphertext. It opens only under the label that sealed it."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._cipher = AESGCM(self.derive("seal"))
        self._digest_key = self.derive("digest")

    def derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(), "sha256")

    def seal(self, plain: bytes, label: str) -> bytes:
        nonce = os.urandom(_NONCE_END - 1)
        return _AES_256_GCM + nonce + self._cipher.encrypt(nonce, plain, label.encode())

    def open(self, sealed: bytes, label: str) -> bytes:
        return self._cipher.decrypt(sealed[1:_NONCE_END], sealed[_NONCE_END:], label.encode())

    def digest(self, *parts: object) -> str:
        """32 hex digits, which every database compares exactly, whatever its collation."""
        return hmac.digest(self._digest_key, msgspec.msgpack.encode(parts), "sha256")[:16].hex()
