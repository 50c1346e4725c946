"""The index that Milvus keeps of very large users."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint
from mnemoray.transport import Call


class VectorCalls:
    @endpoint
    def get_vector_index(self) -> Call[wire.vectors.VectorIndex]:
        return Call("GET", "/v1/vectors", wire.vectors.VectorIndex.model_validate_json)

    @endpoint
    def rebuild_vector_index(self) -> Call[wire.vectors.VectorIndex]:
        """Has the tenant's vectors sent to Milvus again, in the background."""
        return Call("POST", "/v1/vectors/rebuild", wire.vectors.VectorIndex.model_validate_json)
