"""A tenant's rules, slots and business endpoint."""

from typing import Literal

from mnemoray.endpoint import endpoint, segment
from mnemoray.transport import Call
from mnemoray.wire.policy import PolicyDocument

PolicyName = Literal["rules", "slots"]


class PolicyCalls:
    @endpoint
    def get_policy(self, name: PolicyName) -> Call[PolicyDocument]:
        return Call("GET", f"/v1/{segment(name)}", PolicyDocument.model_validate_json)

    @endpoint
    def put_policy(self, name: PolicyName, document: str) -> Call[PolicyDocument]:
        """Replaces the tenant's rules or slots with a YAML document."""
        return Call("PUT", f"/v1/{segment(name)}", PolicyDocument.model_validate_json, {"document": document})
