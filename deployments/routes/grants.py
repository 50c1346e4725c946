"""Sharing between one person's agents."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.grants import granting, signers, using
from mnemoray.wire.grants import (
    AddGrant,
    AddSigner,
    EncryptedAnswer,
    Grant,
    GrantedRecall,
    GrantOwner,
    Grants,
    GrantUses,
    Signer,
    Signers,
)

router = new_router("sharing")


@router.post("/signers")
def add_signer(engine: Engine, caller: Caller, body: AddSigner) -> Signer:
    """Registers the public half of a key with which the person's device signs grants."""
    return signers.add_signer(engine, caller, body)


@router.get("/signers")
def list_signers(engine: Engine, caller: Caller, query: Annotated[GrantOwner, Query()]) -> Signers:
    return signers.list_signers(engine, caller, query.user_id)


@router.delete("/signers/{signer_id}", status_code=204)
def revoke_signer(engine: Engine, caller: Caller, signer_id: str) -> None:
    """Every grant that it signed ends with it."""
    signers.revoke_signer(engine, caller, signer_id)


@router.post("/grants")
def add_grant(engine: Engine, caller: Caller, body: AddGrant) -> Grant:
    """Lodges a grant that the person's device has signed."""
    return granting.add_grant(engine, caller, body)


@router.get("/grants")
def list_grants(engine: Engine, caller: Caller, query: Annotated[GrantOwner, Query()]) -> Grants:
    return granting.list_grants(engine, caller, query.user_id)


@router.delete("/grants/{grant_id}", status_code=204)
def revoke_grant(engine: Engine, caller: Caller, grant_id: str) -> None:
    """It holds at once on every replica, and for good."""
    granting.revoke_grant(engine, caller, grant_id)


@router.get("/grants/{grant_id}/uses")
def grant_uses(engine: Engine, caller: Caller, grant_id: str) -> GrantUses:
    return granting.grant_uses(engine, caller, grant_id)


@router.post("/grants/{grant_id}/recall")
def recall_under_grant(engine: Engine, caller: Caller, grant_id: str, body: GrantedRecall) -> EncryptedAnswer:
    """Searches the granted domains. The answer is encrypted to the key that the grant names."""
    return using.recall_under_grant(engine, caller, grant_id, body)
