"""All that the benchmark runs, and can break."""

import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks import servers
from benchmarks.nodes import TwoNodes
from cluster.tls import HAPROXY

DISK_MB = 3072
MILVUS_FROM = 300
"""The number of memories from which a user is searched in Milvus."""


class Business(ThreadingHTTPServer):
    """A tenant's endpoint that allows everything, and hangs while `answering` is clear."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Allowing)
        self.url, self.answering = f"http://127.0.0.1:{self.server_port}/", threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Allowing(BaseHTTPRequestHandler):
    server: Business

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.answering.wait()
        with suppress(ConnectionError):
            self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"allowed": true}')


@dataclass(frozen=True)
class Stack:
    nodes: TwoNodes
    database: servers.Postgres
    disk: Path
    """A small file system that holds the database and nothing else."""
    redis: servers.Server
    milvus: servers.Server
    business: Business


@contextmanager
def running(logs: Path, haproxy: bool) -> Iterator[Stack]:
    with ExitStack() as held:
        disk = held.enter_context(_small_disk())
        database = held.enter_context(servers.postgres("max_wal_size=256MB", parent=disk))
        redis = held.enter_context(servers.redis())
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="milvus-")))
        command = [sys.executable, "-m", "benchmarks.faults.lite"]
        milvus = held.enter_context(servers.Server(f"unix:{folder / 'milvus'}", command, folder, "serving"))
        stores = {"database_url": database.new_database(), "keys_url": database.new_database(), "redis_url": redis.url}
        ray = {HAPROXY: "1"} if haproxy else {}
        nodes = held.enter_context(
            TwoNodes(logs, ray, milvus_uri=milvus.url, milvus_min_memories=MILVUS_FROM, **stores)
        )
        nodes.deploy(_fix_replicas)
        yield Stack(nodes, database, disk, redis, milvus, Business())


def _fix_replicas(application: dict[str, Any]) -> None:
    """Two Gateways, and one of everything else, so that a killed model has no stand-in."""
    application["args"]["gateway_autoscaling"] |= {"min_replicas": 2, "max_replicas": 2}
    for options in application["deployments"]:
        options.get("autoscaling_config", {})["max_replicas"] = 1


@contextmanager
def _small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="disk-") as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "tmpfs", folder]).returncode:
            raise SystemExit("The disk to be filled is a tmpfs of the benchmark's own; mounting one needs root.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
