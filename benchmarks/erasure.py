"""Erases a user with many memories, and measures how long it takes and what another user feels meanwhile.

The neighbour alternates a recall and a write on one connection: first on a quiet service, then from the erasure's
answer until it is completed. It seeds a temporary data folder and serves it itself:
`python -m benchmarks.erasure DATA`.
"""

import secrets
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.recall import read_sets
from benchmarks.seeding import embedded, seed
from benchmarks.service import Service
from mnemoray import Mnemoray

QUIET_S = 10.0
POLL_S = 0.25


def neighbour_p95_ms(client: Mnemoray, user: str, finished: Callable[[], bool]) -> dict[str, float]:
    timings, asked_at = defaultdict(list), time.monotonic()
    calls = {
        "recall": lambda: client.recall(user, "What do I drink?"),
        "write": lambda: client.add_memories(
            f"{user} writing", [{"text": f"Booking {secrets.token_hex(4)} is confirmed."}]
        ),
    }
    for turn in count():
        for name, call in calls.items():
            started = time.perf_counter()
            call()
            timings[name].append(1000 * (time.perf_counter() - started))
        if turn and time.monotonic() > asked_at + POLL_S:
            asked_at = time.monotonic()
            if finished():
                break
    return {name: statistics.quantiles(values, n=20, method="inclusive")[-1] for name, values in timings.items()}


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder with recall/locomo.jsonl.")],
    memories: Annotated[int, typer.Option(min=1)] = 100_000,
) -> None:
    texts = [message.content for user in read_sets(data, "locomo")["locomo"] for message in user.messages]
    leaving, neighbour, key = "leaving", "neighbour", secrets.token_urlsafe()
    with tempfile.TemporaryDirectory() as folder:
        seed(embedded(Path(folder, "data"), key), texts, {leaving: memories})
        with Service(Path(folder), api_key=key) as service, Mnemoray(service.url, key, timeout_s=600) as client:
            measure(client, leaving, neighbour)


def measure(client: Mnemoray, leaving: str, neighbour: str) -> None:
    client.add_memories(neighbour, [{"text": f"I drink tea number {number}."} for number in range(200)])
    time.sleep(10)  # The Keeper chains the seeded audit entries.
    quiet_until = time.monotonic() + QUIET_S
    quiet = neighbour_p95_ms(client, neighbour, lambda: time.monotonic() > quiet_until)
    started = time.perf_counter()
    erasure = client.erase(leaving)
    answered_s = time.perf_counter() - started
    during = neighbour_p95_ms(client, neighbour, lambda: client.get_erasure(erasure.id).phase == "completed")
    completed_s, rows = time.perf_counter() - started, sum(client.get_erasure(erasure.id).deleted.values())
    print(f"answered in {answered_s * 1000:.0f} ms; {rows:,} rows gone in {completed_s:.1f} s")
    for name in quiet:
        print(f"a neighbour's {name}, p95: {quiet[name]:.1f} ms before, {during[name]:.1f} ms during")


if __name__ == "__main__":
    typer.run(main)
