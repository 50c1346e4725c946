"""API keys and tenants. Every call but `me` needs the `admin` scope."""

from __future__ import annotations

from collections.abc import Sequence

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class KeyCalls:
    @endpoint
    def me(self) -> Call[wire.me.Me]:
        """What this key may do."""
        return Call("GET", "/v1/me", wire.me.Me.model_validate_json)

    @endpoint
    def create_key(
        self,
        name: str | None = None,
        *,
        scopes: Sequence[wire.keys.Scope] | None = None,
        domains: Sequence[str] | None = None,
        user_id: str | None = None,
    ) -> Call[wire.keys.NewKey]:
        """A key of this tenant, by default to read and write. Its secret is returned this once."""
        body = {"name": name, "scopes": scopes, "domains": domains, "user_id": user_id}
        return Call("POST", "/v1/keys", wire.keys.NewKey.model_validate_json, body)

    @endpoint
    def keys(self) -> Call[wire.keys.Keys]:
        return Call("GET", "/v1/keys", wire.keys.Keys.model_validate_json)

    @endpoint
    def revoke_key(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/keys/{segment(id)}", nothing)

    @endpoint
    def create_tenant(self, name: str) -> Call[wire.keys.NewKey]:
        """Returns the new tenant's first admin key."""
        return Call("POST", "/v1/tenants", wire.keys.NewKey.model_validate_json, {"name": name})

    @endpoint
    def tenants(self) -> Call[wire.keys.Tenants]:
        return Call("GET", "/v1/tenants", wire.keys.Tenants.model_validate_json)
