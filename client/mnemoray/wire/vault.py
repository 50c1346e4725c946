"""The vault. Every call that opens it carries the person's two parts, and the server keeps neither."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from mnemoray.wire.fields import Id, Request, Response, example, plain

MAX_VALUES = 200

Passphrase = Annotated[str, Field(min_length=8, max_length=1024)]
DeviceSecret = Annotated[str, Field(min_length=22, max_length=1024)]
VaultValue = Annotated[str, Field(max_length=10_000), AfterValidator(plain)]
_PARTS = {"user_id": "ana", "passphrase": "plum kettle river", "device_secret": "made-by-secrets.token_urlsafe"}


class VaultOwner(Request):
    user_id: Id


class VaultParts(VaultOwner):
    model_config = example(**_PARTS)

    passphrase: Passphrase
    device_secret: DeviceSecret
    """At least 128 random bits, made and kept by the person's device."""


class OpenVault(VaultParts):
    names: list[Id] | None = Field(None, max_length=MAX_VALUES)
    """Only these values. By default, all."""


class PutVaultValues(VaultParts):
    model_config = example(**_PARTS, values={"passport": "K1234567"})

    values: dict[Id, VaultValue | None] = Field(min_length=1, max_length=MAX_VALUES, repr=False)
    """Each is added or replaced, or deleted if it is null."""


class RekeyVault(VaultParts):
    model_config = example(**_PARTS, new_passphrase="lantern otter field")

    new_passphrase: Passphrase | None = None
    new_device_secret: DeviceSecret | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.new_passphrase or self.new_device_secret):
            raise ValueError("needs `new_passphrase`, `new_device_secret` or both")
        return self


class VaultNames(Response):
    names: list[str]


class VaultValues(Response):
    values: dict[str, str] = Field(repr=False)
