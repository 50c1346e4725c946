"""The index that Milvus keeps of very large users."""

from mnemoray.endpoint import endpoint
from mnemoray.transport import Call
from mnemoray.wire.vectors import VectorIndex


class VectorCalls:
    @endpoint
    def get_vector_index(self) -> Call[VectorIndex]:
        return Call("GET", "/v1/vectors", VectorIndex.model_validate_json)

    @endpoint
    def rebuild_vector_index(self) -> Call[VectorIndex]:
        """Has the tenant's vectors sent to Milvus again, in the background."""
        return Call("POST", "/v1/vectors/rebuild", VectorIndex.model_validate_json)
