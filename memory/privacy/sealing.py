"""Authenticated encryption and keyed hashes under one secret."""

import hmac
import os
from typing import Literal

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import ciphers
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.ciphers.algorithms import SM4
from cryptography.hazmat.primitives.ciphers.modes import GCM

Cipher = Literal["aes-256-gcm", "sm4-gcm"]

_MARKS = {"aes-256-gcm": b"\x01", "sm4-gcm": b"\x02"}
_NONCE_END = 13
_TAG_BYTES = 16


class _SM4GCM:
    """With the interface of AESGCM, which the library offers for AES alone."""

    def __init__(self, key: bytes) -> None:
        self._algorithm = SM4(key)

    def encrypt(self, nonce: bytes, plain: bytes, label: bytes) -> bytes:
        encryptor = ciphers.Cipher(self._algorithm, GCM(nonce)).encryptor()
        encryptor.authenticate_additional_data(label)
        return encryptor.update(plain) + encryptor.finalize() + encryptor.tag

    def decrypt(self, nonce: bytes, sealed: bytes, label: bytes) -> bytes:
        decryptor = ciphers.Cipher(self._algorithm, GCM(nonce, sealed[-_TAG_BYTES:])).decryptor()
        decryptor.authenticate_additional_data(label)
        return decryptor.update(sealed[:-_TAG_BYTES]) + decryptor.finalize()


class Sealer:
    """A sealed value is a cipher byte, a nonce and the ciphertext. It opens only under the label that sealed it."""

    def __init__(self, secret: bytes, cipher: Cipher = "aes-256-gcm") -> None:
        """`cipher` is for new values. Those of either cipher open."""
        self._secret, self._mark = secret, _MARKS[cipher]
        self._ciphers: dict[bytes, AESGCM | _SM4GCM] = {
            _MARKS["aes-256-gcm"]: AESGCM(self.derive("seal")),
            _MARKS["sm4-gcm"]: _SM4GCM(self.derive("seal with sm4")[:16]),
        }
        self._digester = hmac.new(self.derive("digest"), digestmod="sha256")

    def derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(), "sha256")

    def seal(self, plain: bytes, label: str) -> bytes:
        nonce = os.urandom(_NONCE_END - 1)
        return self._mark + nonce + self._ciphers[self._mark].encrypt(nonce, plain, label.encode())

    def open(self, sealed: bytes, label: str) -> bytes:
        cipher = self._ciphers.get(sealed[:1])
        if cipher is None or len(sealed) < _NONCE_END + _TAG_BYTES:
            raise InvalidTag
        return cipher.decrypt(sealed[1:_NONCE_END], sealed[_NONCE_END:], label.encode())

    def digest(self, *parts: object) -> str:
        """32 hex digits, which every database compares exactly, whatever its collation."""
        digester = self._digester.copy()  # hmac.digest would let go of the GIL, which costs more than the hash.
        digester.update(msgspec.msgpack.encode(parts))
        return digester.digest()[:16].hex()
