"""How far each user's records have been sent to Milvus."""

from sqlalchemy import BigInteger, Column, Table

from memory.stores.columns import Hex, Instant, Name
from memory.stores.schema import metadata

vector_feeds = Table(
    "vector_feeds",
    metadata,
    # Not `owner`: the row must outlive an erasure, until what a feed in flight may have sent is removed too.
    Column("epoch", Hex, primary_key=True),
    Column("tenant", Name, nullable=False, index=True),
    Column("rebuilds", BigInteger, nullable=False, default=0),  # A feed in flight stops when this changes.
    Column("sent", BigInteger, nullable=False, default=0),  # The revision up to which Milvus has acknowledged.
    Column("shown", BigInteger, nullable=False, default=0),  # The one up to which its searches surely see.
    Column("due_at", Instant, nullable=False),  # When what was sent is surely seen.
)
