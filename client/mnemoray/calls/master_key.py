"""The master key. Every call needs an admin key of the `default` tenant."""

from mnemoray.endpoint import endpoint
from mnemoray.transport import Call
from mnemoray.wire.master_key import MasterKey


class MasterKeyCalls:
    @endpoint
    def master_key(self) -> Call[MasterKey]:
        """Its source and its age."""
        return Call("GET", "/v1/master-key", MasterKey.model_validate_json)

    @endpoint
    def rotate_master_key(self) -> Call[MasterKey]:
        return Call("POST", "/v1/master-key/rotate", MasterKey.model_validate_json)

    @endpoint
    def retire_master_keys(self) -> Call[MasterKey]:
        return Call("POST", "/v1/master-key/retire", MasterKey.model_validate_json)
