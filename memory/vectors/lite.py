"""Milvus Lite locks its files to one process. This serves them to the others."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from pydantic import SecretStr

from memory.errors import SetupError
from memory.settings import MemorySettings

S = TypeVar("S", bound=MemorySettings)
_MAX_MESSAGE_BYTES = 256 * 2**20


def lite_path(settings: MemorySettings) -> Path | None:
    """None for a server, or no Milvus. Refuses a setting that could never work."""
    if not settings.milvus_uri:
        return None
    uri = settings.milvus_uri.get_secret_value()
    is_server = uri.startswith(("http://", "https://", "tcp://", "unix:"))
    if not is_server and not uri.endswith(".db"):
        raise SetupError("MNEMORAY_MILVUS_URI must start with http:// or https://, or be a path that ends in .db.")
    if not find_spec("pymilvus") or not (is_server or find_spec("milvus_lite")):
        raise SetupError("MNEMORAY_MILVUS_URI needs an extra; in the clone, run pip install '.[milvus]'.")
    return None if is_server else Path(uri)


@contextmanager
def sharing_lite(settings: S, private: Path) -> Iterator[S]:
    """Yields the settings by which other processes reach it. Lite has no login, so its socket is in `private`."""
    path = lite_path(settings)
    if path is None:
        yield settings
        return
    import grpc
    from milvus_lite import MilvusLite
    from milvus_lite.adapter.grpc.servicer import MilvusServicer
    from milvus_lite.exceptions import MilvusLiteError
    from pymilvus.grpc_gen.milvus_pb2_grpc import add_MilvusServiceServicer_to_server

    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lite = MilvusLite(str(path))
    except (OSError, MilvusLiteError) as error:
        raise SetupError(f"Cannot open Milvus Lite at {path}: {error}") from None
    logging.getLogger("grpc._server").setLevel(logging.CRITICAL)  # pymilvus tries calls that Lite lacks
    # One thread, since Lite does not guard against two writers.
    with closing(lite), ThreadPoolExecutor(1, "milvus") as thread:
        server = grpc.server(thread, options=[("grpc.max_receive_message_length", _MAX_MESSAGE_BYTES)])
        add_MilvusServiceServicer_to_server(MilvusServicer(lite), server)
        server.add_insecure_port(uri := f"unix:{private / 'milvus'}")
        server.start()
        try:
            yield settings.model_copy(update={"milvus_uri": SecretStr(uri)})
        finally:
            server.stop(grace=1).wait()
