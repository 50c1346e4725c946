"""Sharing between one person's agents. `mnemoray.sharing` makes the keys, signs the grants and opens the answers."""

from __future__ import annotations

from datetime import datetime

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class GrantCalls:
    @endpoint
    def add_signer(
        self, user_id: str, public_key: wire.grants.PublicKey, name: str | None = None
    ) -> Call[wire.grants.Signer]:
        body = {"user_id": user_id, "public_key": public_key.jwk(), "name": name}
        return Call("POST", "/v1/signers", wire.grants.Signer.model_validate_json, body)

    @endpoint
    def signers(self, user_id: str) -> Call[wire.grants.Signers]:
        return Call("GET", "/v1/signers", wire.grants.Signers.model_validate_json, params={"user_id": user_id})

    @endpoint
    def revoke_signer(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/signers/{segment(id)}", nothing)

    @endpoint
    def add_grant(self, user_id: str, token: str) -> Call[wire.grants.Grant]:
        return Call("POST", "/v1/grants", wire.grants.Grant.model_validate_json, {"user_id": user_id, "token": token})

    @endpoint
    def grants(self, user_id: str) -> Call[wire.grants.Grants]:
        return Call("GET", "/v1/grants", wire.grants.Grants.model_validate_json, params={"user_id": user_id})

    @endpoint
    def revoke_grant(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/grants/{segment(id)}", nothing)

    @endpoint
    def grant_uses(self, id: str) -> Call[wire.grants.GrantUses]:
        return Call("GET", f"/v1/grants/{segment(id)}/uses", wire.grants.GrantUses.model_validate_json)

    @endpoint
    def recall_under_grant(
        self,
        id: str,
        query: str,
        *,
        limit: int | None = None,
        as_of: datetime | None = None,
        timezone: str | None = None,
        filters: wire.recall.Filters | None = None,
        rerank: bool | None = None,
    ) -> Call[wire.grants.EncryptedAnswer]:
        body = {"query": query, "limit": limit, "as_of": as_of, "timezone": timezone, "filters": filters}
        path = f"/v1/grants/{segment(id)}/recall"
        return Call("POST", path, wire.grants.EncryptedAnswer.model_validate_json, body | {"rerank": rerank})
