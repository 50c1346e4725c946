"""The vault. Make a device secret with `secrets.token_urlsafe(32)`, and keep it on the device."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing
from mnemoray.transport import Call


def _parts(user_id: str, passphrase: str, device_secret: str, **fields: object) -> dict[str, object]:
    return {"user_id": user_id, "passphrase": passphrase, "device_secret": device_secret, **fields}


class VaultCalls:
    @endpoint
    def create_vault(self, user_id: str, passphrase: str, device_secret: str) -> Call[wire.vault.VaultNames]:
        return Call(
            "POST", "/v1/vault", wire.vault.VaultNames.model_validate_json, _parts(user_id, passphrase, device_secret)
        )

    @endpoint
    def put_vault_values(
        self, user_id: str, passphrase: str, device_secret: str, values: Mapping[str, str | None]
    ) -> Call[wire.vault.VaultNames]:
        """A value of None deletes that name."""
        body = _parts(user_id, passphrase, device_secret, values=dict(values))
        return Call("POST", "/v1/vault/values", wire.vault.VaultNames.model_validate_json, body)

    @endpoint
    def open_vault(
        self, user_id: str, passphrase: str, device_secret: str, names: Sequence[str] | None = None
    ) -> Call[wire.vault.VaultValues]:
        body = _parts(user_id, passphrase, device_secret, names=names)
        return Call("POST", "/v1/vault/open", wire.vault.VaultValues.model_validate_json, body)

    @endpoint
    def rekey_vault(
        self,
        user_id: str,
        passphrase: str,
        device_secret: str,
        *,
        new_passphrase: str | None = None,
        new_device_secret: str | None = None,
    ) -> Call[wire.vault.VaultNames]:
        new = {"new_passphrase": new_passphrase, "new_device_secret": new_device_secret}
        body = _parts(user_id, passphrase, device_secret, **new)
        return Call("POST", "/v1/vault/rekey", wire.vault.VaultNames.model_validate_json, body)

    @endpoint
    def delete_vault(self, user_id: str) -> Call[None]:
        """Needs the `admin` scope."""
        return Call("DELETE", "/v1/vault", nothing, params={"user_id": user_id})
