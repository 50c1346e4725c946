"""The index that Milvus keeps of very large users."""

from mnemoray.wire.fields import Response


class VectorIndex(Response):
    enabled: bool
    min_memories: int
    users: int
    """How many of the tenant's users are fed to Milvus."""
    behind: int
    """Those of them with changes that it may not show yet. Their searches make up for that."""
