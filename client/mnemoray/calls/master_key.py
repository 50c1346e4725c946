"""The master key. Every call needs an admin key of the `default` tenant."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint
from mnemoray.transport import Call


class MasterKeyCalls:
    @endpoint
    def master_key(self) -> Call[wire.master_key.MasterKey]:
        """Its source and its age."""
        return Call("GET", "/v1/master-key", wire.master_key.MasterKey.model_validate_json)

    @endpoint
    def rotate_master_key(self) -> Call[wire.master_key.MasterKey]:
        return Call("POST", "/v1/master-key/rotate", wire.master_key.MasterKey.model_validate_json)

    @endpoint
    def retire_master_keys(self) -> Call[wire.master_key.MasterKey]:
        return Call("POST", "/v1/master-key/retire", wire.master_key.MasterKey.model_validate_json)
