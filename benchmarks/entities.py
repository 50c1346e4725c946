"""Times entity lookups, references and paths through HTTP, for one user with many entities and notes."""

import random
import secrets
import time
from collections.abc import Callable
from typing import Annotated, Any

import httpx
import numpy as np
import typer

from benchmarks.options import Key, Url, connect
from mnemoray.transport import DEFAULT_URL

_GOODS = ["headphones", "kettle", "desk lamp", "running shoes", "backpack", "电饭煲", "显示器", "羽绒服"]
_STATUSES = ["paid", "shipped", "delivered", "returned"]
_BATCH = 1000
_FRIENDS = 30


def _order(number: int, status: str) -> dict[str, Any]:
    state = {"item": _GOODS[number % len(_GOODS)], "status": status, "total": 10 + number % 90}
    return {"type": "order", "id": f"ORD-{10_000 + number}", "state": state}


def main(
    key: Key,
    url: Url = DEFAULT_URL,
    entities: Annotated[int, typer.Option(min=1)] = 2000,
    notes: Annotated[int, typer.Option(min=0)] = 1000,
    requests: Annotated[int, typer.Option(min=1, help="Timed for each row, one at a time.")] = 500,
) -> None:
    with connect(url, key) as http:
        run(http, entities, notes, requests)


def run(http: httpx.Client, entities: int, notes: int, requests: int) -> None:
    user, chance = {"user_id": secrets.token_hex(8)}, random.Random(0)

    def post(path: str, /, **body: Any) -> Any:
        return http.post(path, json=user | body).raise_for_status().json()

    def get(path: str, **params: Any) -> Any:
        return http.get(path, params=user | params).raise_for_status().json()

    def any_id() -> str:
        return f"ORD-{10_000 + chance.randrange(entities)}"

    def write() -> None:
        post("/v1/entities", entities=[_order(chance.randrange(entities), secrets.token_hex(4))])

    started = time.perf_counter()
    for start in range(0, entities, _BATCH):
        numbers = range(start, min(entities, start + _BATCH))
        post("/v1/entities", entities=[_order(number, chance.choice(_STATUSES)) for number in numbers])
    print(f"{entities / (time.perf_counter() - started):.0f} entities stored a second")
    for start in range(0, notes, _BATCH):
        texts = (f"Locker {n} holds my {_GOODS[n % len(_GOODS)]}." for n in range(start, min(notes, start + _BATCH)))
        post("/v1/memories", memories=[{"text": text} for text in texts])
    post("/v1/entities", entities=[{"type": "device", "id": "d1", "aliases": ["iPhone 14"], "state": {}}])
    post("/v1/memories", memories=[{"subject": "daughter", "slot": "school", "value": "Elm Primary"}])
    friends = [f"Friend{number}" for number in range(_FRIENDS)]
    pairs = [("user", name) for name in friends] + [(friends[n - 3], friends[n]) for n in range(_FRIENDS)]
    post("/v1/relations", relations=[{"of": of, "role": "friend", "to": to} for of, to in pairs])

    rows: dict[str, tuple[Callable[[], Any], Callable[[], None] | None]] = {
        "one entity by id": (lambda: get("/v1/entity", type="order", id=any_id()), None),
        "20 by status and last update": (lambda: get("/v1/entities", status="shipped", limit=20), None),
        "resolve 我的iphone14": (lambda: post("/v1/resolve", text="我的iphone14"), None),
        "resolve an order number": (lambda: post("/v1/resolve", text=f"where is order {any_id()}?"), None),
        "resolve, with many alike": (lambda: post("/v1/resolve", text="the headphones I bought"), None),
        "my daughter's school": (lambda: post("/v1/people/find", text="my daughter's school"), None),
        "three steps among cycles": (lambda: post("/v1/people/find", path=["friend"] * 3), None),
        "resolve, after a write": (lambda: post("/v1/resolve", text="my iPhone 14"), write),
        "recall": (lambda: post("/v1/recall", query="Where is my kettle?"), None),
        "recall, after an entity write": (lambda: post("/v1/recall", query="Where is my kettle?"), write),
    }
    print(f"{'p50 ms':>8}{'p99 ms':>8}")
    for name, (read, before) in rows.items():
        read()
        times = []
        for _ in range(requests):
            if before:
                before()
            started = time.perf_counter()
            read()
            times.append(1000 * (time.perf_counter() - started))
        print(f"{np.percentile(times, 50):8.1f}{np.percentile(times, 99):8.1f}  {name}")


if __name__ == "__main__":
    typer.run(main)
