"""A tenant's rules, slots and business endpoint."""

from __future__ import annotations

from typing import Literal

from mnemoray import wire
from mnemoray.endpoint import endpoint, segment
from mnemoray.transport import NULL, Call

PolicyName = Literal["rules", "slots", "entity-types", "cdc-mapping"]


class PolicyCalls:
    @endpoint
    def get_policy(self, name: PolicyName, version: int | None = None) -> Call[wire.policy.PolicyDocument]:
        """The tenant's rules or slots, by default the latest."""
        return Call(
            "GET", f"/v1/{segment(name)}", wire.policy.PolicyDocument.model_validate_json, params={"version": version}
        )

    @endpoint
    def put_policy(self, name: PolicyName, document: str) -> Call[wire.policy.PolicyDocument]:
        """Replaces the tenant's rules or slots with a YAML document."""
        return Call(
            "PUT", f"/v1/{segment(name)}", wire.policy.PolicyDocument.model_validate_json, {"document": document}
        )

    @endpoint
    def get_business_endpoint(self) -> Call[wire.policy.BusinessEndpoint]:
        return Call("GET", "/v1/business-endpoint", wire.policy.BusinessEndpoint.model_validate_json)

    @endpoint
    def put_business_endpoint(self, url: str | None, secret: str | None = None) -> Call[wire.policy.BusinessEndpoint]:
        """Where operations on orders and refunds are sent to be checked. None removes it."""
        body = {"url": url or NULL, "secret": secret}
        return Call("PUT", "/v1/business-endpoint", wire.policy.BusinessEndpoint.model_validate_json, body)
