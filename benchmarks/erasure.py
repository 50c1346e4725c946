"""Erases a user with many memories, and measures how long it takes and what another user feels meanwhile.

The neighbour alternates a recall and a write on one connection: first on a quiet service, then from the erasure's
answer until it is completed. Loading takes most of the run, since every memory is encoded.
"""

import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import Annotated

import typer
from tqdm import trange

from benchmarks.options import Key, Url
from mnemoray import Mnemoray
from mnemoray.transport import DEFAULT_URL
from mnemoray.wire.fields import MAX_ITEMS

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
    key: Key,
    url: Url = DEFAULT_URL,
    memories: Annotated[int, typer.Option(min=1)] = 10_000,
    user: Annotated[
        str | None, typer.Option(help="Erase this user, whom benchmarks.seeding made, and load none.")
    ] = None,
) -> None:
    leaving, neighbour = user or secrets.token_hex(8), secrets.token_hex(8)
    with Mnemoray(url, key, timeout_s=600) as client:
        client.add_memories(neighbour, [{"text": f"I drink tea number {number}."} for number in range(200)])
        for start in trange(0, 0 if user else memories, MAX_ITEMS, unit_scale=MAX_ITEMS, disable=None):
            numbers = range(start, min(start + MAX_ITEMS, memories))
            client.add_memories(leaving, [{"text": f"Parcel {number} came."} for number in numbers])
        time.sleep(3)  # The Keeper finishes with the load's events.
        quiet_until = time.monotonic() + QUIET_S
        quiet = neighbour_p95_ms(client, neighbour, lambda: time.monotonic() > quiet_until)
        started = time.perf_counter()
        erasure = client.erase(leaving)
        answered_s = time.perf_counter() - started
        during = neighbour_p95_ms(client, neighbour, lambda: client.get_erasure(erasure.id).phase == "completed")
        completed_s, rows = time.perf_counter() - started, sum(client.get_erasure(erasure.id).deleted.values())
        for other in (neighbour, f"{neighbour} writing"):
            client.erase(other)
    print(f"answered in {answered_s * 1000:.0f} ms; {rows:,} rows gone in {completed_s:.1f} s")
    for name in quiet:
        print(f"a neighbour's {name}, p95: {quiet[name]:.1f} ms before, {during[name]:.1f} ms during")


if __name__ == "__main__":
    typer.run(main)
