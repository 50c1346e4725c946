"""The connection to Milvus. It is given hex ids and rotated vectors, and nothing else."""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.stores.breaker import Breaker
from memory.transport.links import milvus_options

PREFIX = "mnemoray_"
"""A collection is named by this and the width of its vectors."""
STAMPS = f"{PREFIX}stamps"
HNSW = {"M": 16, "efConstruction": 500}
SEARCH_TIMEOUT_S = 2.0
WRITE_TIMEOUT_S = 120.0
_CONNECT_TIMEOUT_S = 2.0
_ROWS_PER_CALL = 2000
_ID_DIGITS = 32
_ID = re.compile(f"[0-9a-f]{{{_ID_DIGITS}}}")
_DOWN = "Milvus did not answer. Check that it is up, at MNEMORAY_MILVUS_URI."


class Milvus:
    """One for each engine: `engine.part(Milvus)`. It connects at first use, and raises only UnavailableError."""

    def __init__(self, engine: Engine) -> None:
        assert engine.settings.milvus_uri
        self.breaker = Breaker(0.5, min_calls=2)
        """For searches, so that reads do not each wait for a Milvus that is down."""
        self._uri = engine.settings.milvus_uri.get_secret_value()
        self._options = milvus_options(engine.settings) | _login(self._uri)
        self._meter = engine.meter
        self._client: Any = None
        self._loaded: set[str] = set()
        self._write_turn = threading.Lock()  # Lite takes one writer at a time

    def nearest(self, owner: str, vector: np.ndarray, count: int) -> list[str]:
        """The statement of each of the nearest chunks. The server's answer may be 5 s stale."""
        with self._connected() as client:
            name = f"{PREFIX}{len(vector)}"
            if name not in self._loaded and not client.has_collection(name, timeout=SEARCH_TIMEOUT_S):
                return []
            self._meter.count("milvus_searches")
            (hits,) = client.search(
                self._load(name, SEARCH_TIMEOUT_S),
                [vector],
                filter=_owned_by(owner),
                limit=count,
                search_params={"metric_type": "IP", "params": {"ef": count}},
                consistency_level="Bounded",
                timeout=SEARCH_TIMEOUT_S,
            )
            return [hit_id[:_ID_DIGITS] for hit_id in hits.ids]

    def put(self, owner: str, chunks: Sequence[tuple[str, int]], vectors: np.ndarray) -> None:
        """Each row of `vectors` is that of one (statement id, chunk number)."""
        rows = [
            {"id": f"{statement_id}{number:x}", "owner": owner, "statement": statement_id, "vector": vector}
            for (statement_id, number), vector in zip(chunks, vectors, strict=True)
        ]
        with self._connected() as client, self._write_turn:
            name = self._created(f"{PREFIX}{vectors.shape[1]}", vectors.shape[1])
            for start in range(0, len(rows), _ROWS_PER_CALL):
                client.upsert(name, rows[start : start + _ROWS_PER_CALL], timeout=WRITE_TIMEOUT_S)

    def remove(self, owner: str, statement_ids: Sequence[str] | None = None) -> None:
        """These statements' vectors, or all of the owner's, whichever encoder made them."""
        filters = [_owned_by(owner)]
        if statement_ids is not None:
            parts = (statement_ids[at : at + _ROWS_PER_CALL] for at in range(0, len(statement_ids), _ROWS_PER_CALL))
            filters = [f"{_owned_by(owner)} and statement in [{', '.join(map(_quoted, part))}]" for part in parts]
        with self._connected() as client, self._write_turn:
            for name, matching in product(self._collections(), filters):
                client.delete(name, filter=matching, timeout=WRITE_TIMEOUT_S, consistency_level="Strong")

    def count(self, owner: str) -> int:
        """With every write so far taken into account."""
        asked = {"filter": _owned_by(owner), "output_fields": ["count(*)"], "consistency_level": "Strong"}
        with self._connected() as client:
            return sum(
                client.query(name, **asked, timeout=WRITE_TIMEOUT_S)[0]["count(*)"] for name in self._collections()
            )

    def stamp(self, key: str) -> int:
        """0 if it has none."""
        asked = {"filter": _owned_by(key), "output_fields": ["statement"], "consistency_level": "Strong"}
        with self._connected() as client:
            if not client.has_collection(STAMPS, timeout=_CONNECT_TIMEOUT_S):
                return 0
            rows = client.query(self._load(STAMPS, WRITE_TIMEOUT_S), **asked, timeout=WRITE_TIMEOUT_S)
            return int(rows[0]["statement"]) if rows else 0

    def set_stamp(self, key: str, number: int) -> None:
        """A collection must have a vector, so this one borrows the others' fields."""
        row = {"id": key, "owner": key, "statement": str(number), "vector": [1.0, 0.0]}
        with self._connected() as client, self._write_turn:
            client.upsert(self._created(STAMPS, 2), [row], timeout=WRITE_TIMEOUT_S)

    def close(self) -> None:
        if self._client:
            self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        from grpc import RpcError
        from pymilvus import MilvusClient, MilvusException

        try:
            if self._client is None:
                logging.getLogger("pymilvus").setLevel(logging.CRITICAL)  # its errors may quote the URI's password
                self._client = MilvusClient(self._uri, timeout=_CONNECT_TIMEOUT_S, **self._options)
            yield self._client
        except (MilvusException, RpcError):
            self._loaded.clear()
            raise UnavailableError(_DOWN) from None

    def _collections(self) -> list[str]:
        names = self._client.list_collections(timeout=_CONNECT_TIMEOUT_S)
        return [self._load(name, WRITE_TIMEOUT_S) for name in names if re.fullmatch(f"{PREFIX}[0-9]+", name)]

    def _load(self, name: str, timeout_s: float) -> str:
        if name not in self._loaded:
            # A collection whose maker died before indexing it could never be loaded.
            if not self._client.list_indexes(name, timeout=timeout_s):
                index = self._client.prepare_index_params()
                # pymilvus flattens one level, and Lite ignores flat parameters. The server reads either form.
                index.add_index("vector", "HNSW", metric_type="IP", params={"params": HNSW})
                self._client.create_index(name, index, sync=False, timeout=timeout_s)  # Loading waits for it.
            self._client.load_collection(name, timeout=timeout_s)
            self._loaded.add(name)
        return name

    def _created(self, name: str, dim: int) -> str:
        from pymilvus import DataType

        if name not in self._loaded and not self._client.has_collection(name, timeout=WRITE_TIMEOUT_S):
            schema = self._client.create_schema(auto_id=False)
            schema.add_field("id", DataType.VARCHAR, max_length=2 * _ID_DIGITS, is_primary=True)
            schema.add_field("owner", DataType.VARCHAR, max_length=_ID_DIGITS, is_partition_key=True)
            schema.add_field("statement", DataType.VARCHAR, max_length=_ID_DIGITS)
            schema.add_field("vector", DataType.FLOAT_VECTOR, dim=dim)
            self._client.create_collection(name, schema=schema, timeout=WRITE_TIMEOUT_S)
        return self._load(name, WRITE_TIMEOUT_S)


def _login(uri: str) -> dict[str, str]:
    """pymilvus takes these from the URI without undoing its percent-escapes."""
    parts = urlsplit(uri)
    return {"token": ":".join(map(unquote, filter(None, (parts.username, parts.password))))}


def _owned_by(owner: str) -> str:
    return f"owner == {_quoted(owner)}"


def _quoted(hex_id: str) -> str:
    """pymilvus escapes nothing in a filter, and Lite has no filter templates."""
    if not _ID.fullmatch(hex_id):
        raise ValueError("Only a hex id may enter a Milvus filter.")
    return f'"{hex_id}"'
