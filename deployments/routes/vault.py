"""The vault. Reading it is a POST too, so that its parts never sit in a URL."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.vault import vault
from mnemoray.wire.vault import OpenVault, PutVaultValues, RekeyVault, VaultNames, VaultOwner, VaultParts, VaultValues

router = new_router("vault")


@router.post("/vault")
def create_vault(engine: Engine, caller: Caller, body: VaultParts) -> VaultNames:
    """Nobody can open it for a person who loses either part."""
    return vault.create_vault(engine, caller, body)


@router.post("/vault/values")
def put_vault_values(engine: Engine, caller: Caller, body: PutVaultValues) -> VaultNames:
    return vault.put_values(engine, caller, body)


@router.post("/vault/open")
def open_vault(engine: Engine, caller: Caller, body: OpenVault) -> VaultValues:
    return vault.open_vault(engine, caller, body)


@router.post("/vault/rekey")
def rekey_vault(engine: Engine, caller: Caller, body: RekeyVault) -> VaultNames:
    """Changes the passphrase, the device or both."""
    return vault.rekey_vault(engine, caller, body)


@router.delete("/vault", status_code=204)
def delete_vault(engine: Engine, caller: Caller, query: Annotated[VaultOwner, Query()]) -> None:
    """Needs the `admin` scope, and neither part."""
    vault.delete_vault(engine, caller, query.user_id)
