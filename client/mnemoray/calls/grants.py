"""Sharing between one person's agents. `mnemoray.sharing` makes the keys, signs the grants and opens the answers."""

from datetime import datetime

from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call
from mnemoray.wire.grants import EncryptedAnswer, Grant, Grants, GrantUses, PublicKey, Signer, Signers
from mnemoray.wire.recall import Filters


class GrantCalls:
    @endpoint
    def add_signer(self, user_id: str, public_key: PublicKey, name: str | None = None) -> Call[Signer]:
        body = {"user_id": user_id, "public_key": public_key.jwk(), "name": name}
        return Call("POST", "/v1/signers", Signer.model_validate_json, body)

    @endpoint
    def signers(self, user_id: str) -> Call[Signers]:
        return Call("GET", "/v1/signers", Signers.model_validate_json, params={"user_id": user_id})

    @endpoint
    def revoke_signer(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/signers/{segment(id)}", nothing)

    @endpoint
    def add_grant(self, user_id: str, token: str) -> Call[Grant]:
        return Call("POST", "/v1/grants", Grant.model_validate_json, {"user_id": user_id, "token": token})

    @endpoint
    def grants(self, user_id: str) -> Call[Grants]:
        return Call("GET", "/v1/grants", Grants.model_validate_json, params={"user_id": user_id})

    @endpoint
    def revoke_grant(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/grants/{segment(id)}", nothing)

    @endpoint
    def grant_uses(self, id: str) -> Call[GrantUses]:
        return Call("GET", f"/v1/grants/{segment(id)}/uses", GrantUses.model_validate_json)

    @endpoint
    def recall_under_grant(
        self,
        id: str,
        query: str,
        *,
        limit: int | None = None,
        as_of: datetime | None = None,
        timezone: str | None = None,
        filters: Filters | None = None,
        rerank: bool | None = None,
    ) -> Call[EncryptedAnswer]:
        body = {"query": query, "limit": limit, "as_of": as_of, "timezone": timezone, "filters": filters}
        path = f"/v1/grants/{segment(id)}/recall"
        return Call("POST", path, EncryptedAnswer.model_validate_json, body | {"rerank": rerank})
