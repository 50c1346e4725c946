"""Visitors, signing in, and devices."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing
from mnemoray.transport import Call


class IdentityCalls:
    @endpoint
    def visit(
        self,
        visitor_token: str | None = None,
        *,
        fingerprint: wire.identity.Fingerprint | Mapping[str, Any] | None = None,
    ) -> Call[wire.identity.Visitor]:
        """Starts or resumes an anonymous visitor. Use its `user_id` like any other, and keep its token."""
        body = {"visitor_token": visitor_token, "fingerprint": fingerprint}
        return Call("POST", "/v1/visitors", wire.identity.Visitor.model_validate_json, body)

    @endpoint
    def sign_in(self, visitor_token: str, user_id: str) -> Call[wire.identity.Merged]:
        """Moves the visitor's history to the user, and erases the visitor."""
        body = {"visitor_token": visitor_token, "user_id": user_id}
        return Call("POST", "/v1/visitors/merge", wire.identity.Merged.model_validate_json, body)

    @endpoint
    def verify_device(self, visitor_token: str, identifier: str) -> Call[wire.identity.Linked]:
        """Call it once you have verified an address or number on the device."""
        body = {"visitor_token": visitor_token, "identifier": identifier}
        return Call("POST", "/v1/devices/verify", wire.identity.Linked.model_validate_json, body)

    @endpoint
    def device_affinity(self, visitor_token: str, other_token: str) -> Call[wire.identity.Affinity]:
        body = {"visitor_token": visitor_token, "other_token": other_token}
        return Call("POST", "/v1/devices/affinity", wire.identity.Affinity.model_validate_json, body)

    @endpoint
    def unlink_device(self, visitor_token: str) -> Call[None]:
        return Call("POST", "/v1/devices/unlink", nothing, {"visitor_token": visitor_token})

    @endpoint
    def build_clusters(self) -> Call[wire.identity.ClustersBuilt]:
        """Builds the behaviour clusters now, as the server does each night."""
        return Call("POST", "/v1/clusters", wire.identity.ClustersBuilt.model_validate_json)
