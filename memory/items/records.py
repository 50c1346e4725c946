"""An item is no memory: it is never listed, recalled or expired, and is stored with its secrets."""

from datetime import datetime

from memory.records import Record
from mnemoray.wire.inference import Vectors


class StoredItem(Record, frozen=True, kw_only=True, tag="item"):
    namespace: tuple[str, ...]
    key: str
    value: str
    """JSON text, which keeps what MessagePack cannot: very large integers and lone surrogates."""
    created_at: datetime
    updated_at: datetime
    vectors: tuple[Vectors, ...] = ()
    unencoded: tuple[str, ...] = ()
    """Its masked texts, if it was put while the encoder was down."""
