"""Sends prepared requests and times them. It shares the cores with the server, so it speaks HTTP on bare streams."""

import asyncio
import gc
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import uvloop

from benchmarks.service import Api

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_DEGRADED = re.compile(rb'"degraded":\["(\w+)')
_MOST_CONNECTIONS = 4000


class Call(NamedTuple):
    kind: str
    raw: bytes


def call(api: Api, kind: str, path: str, **body: Any) -> Call:
    """A POST, or with no body a GET."""
    content = json.dumps(body).encode() if body else b""
    head = (
        f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer {api.admin_key}\r\n"
        f"content-type: application/json\r\ncontent-length: {len(content)}\r\n\r\n"
    )
    return Call(kind, head.encode() + content)


@dataclass
class Outcome:
    seconds: float = 0
    times_ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """By the kind of call; a refused one is under its status."""
    faults: Counter[str] = field(default_factory=Counter)
    """Refusals by status, and answers by what they call degraded."""

    @property
    def rate(self) -> float:
        """Of answers that were whole."""
        return (sum(map(len, self.times_ms.values())) - self.faults.total()) / self.seconds

    def ms(self, percentile: float, *kinds: str) -> float:
        return float(np.percentile([ms for kind in kinds for ms in self.times_ms[kind]] or [np.nan], percentile))


class _Connections:
    def __init__(self, port: int) -> None:
        gc.collect()
        gc.freeze()  # Or a sweep of all that this process holds would count as the server's time.
        self.outcome, self._port = Outcome(), port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._room = asyncio.Semaphore(_MOST_CONNECTIONS)

    async def send(self, request: Call, since: float) -> None:
        async with self._room:
            try:
                fault, kind = await self._exchange(request)
            except (OSError, asyncio.IncompleteReadError):
                fault = kind = "no answer"
        self.outcome.times_ms[kind].append(1000 * (perf_counter() - since))
        if fault:
            self.outcome.faults[fault] += 1

    def close(self, started: float) -> Outcome:
        self.outcome.seconds = perf_counter() - started
        for _, writer in self._idle:
            writer.close()
        return self.outcome

    async def _exchange(self, request: Call) -> tuple[str | None, str]:
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(request.raw)
        head = await reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        body = await (reader.readexactly(int(length[1])) if length else reader.readuntil(b"0\r\n\r\n"))
        self._idle.append((reader, writer))
        if (status := head[9:12].decode()) != "200":
            return status, status
        degraded = _DEGRADED.search(body, max(0, len(body) - 200))
        return degraded[1].decode() if degraded else None, request.kind


def flat_out(api: Api, calls: Iterator[Call], connections: int, seconds: float) -> Outcome:
    """Each connection sends its next call as soon as it has an answer, until the time or the calls are over."""

    async def run() -> Outcome:
        pool = _Connections(api.port)
        started = perf_counter()

        async def one() -> None:
            while (now := perf_counter()) < started + seconds and (request := next(calls, None)):
                await pool.send(request, now)

        await asyncio.gather(*(one() for _ in range(connections)))
        return pool.close(started)

    return uvloop.run(run())


def at_rate(api: Api, calls: Iterator[Call], rate: float, seconds: float) -> Outcome:
    """Poisson arrivals, however slow the answers. A call is timed from when it was due, so a backlog counts."""

    async def run() -> Outcome:
        pool, random = _Connections(api.port), Random(0)
        started = due = perf_counter()
        async with asyncio.TaskGroup() as group:
            while (due := due + random.expovariate(rate)) < started + seconds:
                while (early := due - perf_counter()) > 0:
                    await asyncio.sleep(max(early, 0.001))  # the loop's timers tick in milliseconds
                group.create_task(pool.send(next(calls), due))
        return pool.close(started)

    return uvloop.run(run())
