"""Time and memory as a user grows, through HTTP: `python -m benchmarks.scale DATA`.

It seeds a temporary data folder and serves it itself, once for each route, so that each first call is really cold.
"""

import secrets
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Any

import httpx
import numpy as np
import typer

from benchmarks.recall import read_sets
from benchmarks.seeding import embedded, seed
from cluster.instance import Instance
from cluster.serve_config import BUNDLED
from cluster.supervisor import serving

ROUTES = ("/v1/recall", "/v1/context")
SIZES = [100, 10_000, 100_000]
_COLUMNS = "route | memories | cold ms | warm ms | after a write ms | the write ms | Gateway MB | degraded"


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder with recall/locomo.jsonl.")],
    size: Annotated[list[int], typer.Option(min=1, help="A user's memories; repeat it for more users.")] = SIZES,
    calls: Annotated[int, typer.Option(min=4, help="Warm calls for each row; a quarter as many writes.")] = 100,
    milvus: Annotated[str | None, typer.Option(help="A Milvus URI, to search every user there.")] = None,
    port: int = 8421,
) -> None:
    """Print the median / p95 of each kind of call, and how much the Gateway's resident memory grew for the user."""
    users, key = read_sets(data, "locomo")["locomo"], secrets.token_urlsafe()
    texts = [message.content for user in users for message in user.messages]
    queries = cycle(question.query for user in users for question in user.questions)
    with tempfile.TemporaryDirectory() as folder:
        settings = embedded(Path(folder), key, port=port, milvus_uri=milvus, milvus_min_memories=0)
        seed(settings, texts, {"warm-up": 50} | {str(memories): memories for memories in size})
        print(f"| {_COLUMNS} |\n{'|---' * 8}|")
        writes = cycle(texts)
        for route in ROUTES:
            with (
                serving(settings, BUNDLED, lambda _: None) as server,
                httpx.Client(base_url=server.instance.url, headers={"Authorization": f"Bearer {key}"}) as http,
            ):
                while milvus and _is_feeding(http, len(size) + 1):
                    time.sleep(1)
                _row(http, server.instance, route, "warm-up", 8, queries, writes)
                for memories in sorted(size):
                    row = _row(http, server.instance, route, str(memories), calls, queries, writes)
                    print(f"| {route} | {memories:,} | {row} |", flush=True)


def spread(times_ms: Sequence[float]) -> str:
    return " / ".join(f"{ms:.1f}" for ms in np.percentile(times_ms, [50, 95]))


def _row(
    http: httpx.Client,
    server: Instance,
    route: str,
    user: str,
    calls: int,
    queries: Iterator[str],
    texts: Iterator[str],
) -> str:
    degraded: list[str] = []

    def timed(path: str, **body: Any) -> float:
        started = time.perf_counter()
        reply = http.post(path, json={"user_id": user, **body}, timeout=600)
        elapsed_ms = 1000 * (time.perf_counter() - started)
        degraded.extend(reply.raise_for_status().json()["degraded"])
        return elapsed_ms

    before_mb = _gateway_mb(server)
    cold = timed(route, query=next(queries))
    warm = [timed(route, query=query) for query in islice(queries, calls)]
    writes, after = [], []
    for text in islice(texts, calls // 4):
        writes.append(timed("/v1/remember", messages=[{"role": "user", "content": text}]))
        after.append(timed(route, query=next(queries)))
    missed = ", ".join(f"{name} x{degraded.count(name)}" for name in sorted(set(degraded))) or "-"
    grown = f"+{_gateway_mb(server) - before_mb:.0f}"
    return " | ".join([f"{cold:.0f}", spread(warm), spread(after), spread(writes), grown, missed])


def _gateway_mb(server: Instance) -> float:
    (gateway,) = (process for process in server.processes() if ":Gateway" in " ".join(process.cmdline()))
    return gateway.memory_info().rss / 2**20


def _is_feeding(http: httpx.Client, users: int) -> bool:
    index = http.get("/v1/vectors", timeout=600).raise_for_status().json()
    return index["users"] < users or index["behind"] > 0


if __name__ == "__main__":
    typer.run(main)
