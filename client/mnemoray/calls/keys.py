"""API keys and tenants. Every call but `me` needs the `admin` scope."""

from collections.abc import Sequence

from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call
from mnemoray.wire.keys import Keys, NewKey, Scope, Tenants
from mnemoray.wire.me import Me


class KeyCalls:
    @endpoint
    def me(self) -> Call[Me]:
        """What this key may do."""
        return Call("GET", "/v1/me", Me.model_validate_json)

    @endpoint
    def create_key(
        self,
        name: str | None = None,
        *,
        scopes: Sequence[Scope] | None = None,
        domains: Sequence[str] | None = None,
        user_id: str | None = None,
    ) -> Call[NewKey]:
        """A key of this tenant, by default to read and write. Its secret is returned this once."""
        body = {"name": name, "scopes": scopes, "domains": domains, "user_id": user_id}
        return Call("POST", "/v1/keys", NewKey.model_validate_json, body)

    @endpoint
    def keys(self) -> Call[Keys]:
        return Call("GET", "/v1/keys", Keys.model_validate_json)

    @endpoint
    def revoke_key(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/keys/{segment(id)}", nothing)

    @endpoint
    def create_tenant(self, name: str) -> Call[NewKey]:
        """Returns the new tenant's first admin key."""
        return Call("POST", "/v1/tenants", NewKey.model_validate_json, {"name": name})

    @endpoint
    def tenants(self) -> Call[Tenants]:
        return Call("GET", "/v1/tenants", Tenants.model_validate_json)
