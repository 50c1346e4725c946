"""Agents that write at a steady rate through the client as it comes, and one that watches without retries."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, Self

from benchmarks.faults.ledger import Write
from benchmarks.faults.stack import MILVUS_FROM
from mnemoray import Mnemoray, MnemorayError

AGENTS = 64
WATCH_EVERY_S = 0.5
WATCHED = "watched"


class Load:
    """While all the agents wait for answers no write is begun, and none is made up for afterwards."""

    def __init__(self, url: str, key: str, rate: float) -> None:
        self.writes: list[Write] = []
        self._url, self._key, self._gap_s = url, key, 1 / rate
        self._next_at, self._lock, self._done = 0.0, threading.Lock(), threading.Event()
        self._threads = ThreadPoolExecutor(AGENTS)

    def __enter__(self) -> Self:
        self._agents = [self._threads.submit(self._act) for _ in range(AGENTS)]
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        for agent in self._agents:
            agent.result()

    def _act(self) -> None:
        def note_try(_: object) -> None:
            write.tries += 1

        with Mnemoray(self._url, self._key) as client:
            client.me()
            client._http.event_hooks["request"].append(note_try)
            while not self._done.wait(self._wait_s()):
                with self._lock:
                    self.writes.append(write := Write.numbered(len(self.writes)))
                write.began = time.monotonic()
                try:
                    write.send(client)
                except MnemorayError as error:
                    write.error = f"{error.status} {error.code}"
                write.took_s = time.monotonic() - write.began

    def _wait_s(self) -> float:
        with self._lock:
            now = time.monotonic()
            self._next_at = max(self._next_at + self._gap_s, now)
            return self._next_at - now


class Watcher:
    """Makes each kind of call in turn, as a user big enough for Milvus, and notes what was wrong with the answers."""

    def __init__(self, url: str, key: str) -> None:
        self.rounds: list[tuple[float, float, set[str]]] = []
        """When each began and ended, and its symptoms."""
        self._client, self._done = Mnemoray(url, key, retries=0), threading.Event()
        self._client.add_memories(WATCHED, [{"text": f"Parcel {number} came."} for number in range(2 * MILVUS_FROM)])
        self._client.remember(WATCHED, "My name is Ana.")
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def seen(self, since: float, until: float) -> set[str]:
        return {one for began, ended, symptoms in self.rounds if began < until and ended > since for one in symptoms}

    def well_again(self, since: float) -> float | None:
        """When the first round without a symptom ended, of those begun since then."""
        return next((ended for began, ended, symptoms in self.rounds if began >= since and not symptoms), None)

    def _watch(self) -> None:
        client = self._client
        for turn in count():
            said = f"Please cancel my refund for order {10_000 + turn}."
            began, symptoms = time.monotonic(), set()
            symptoms |= _symptoms("context", client.context, WATCHED)
            symptoms |= _symptoms("recall", client.recall, WATCHED, "Which parcel came?")
            symptoms |= _symptoms("remember", client.remember, f"{WATCHED} {turn // 20}", said, session_id="chat")
            self.rounds.append((began, time.monotonic(), symptoms))
            if self._done.wait(WATCH_EVERY_S):
                return


def _symptoms(name: str, call: Callable[..., Any], *arguments: Any, **named: Any) -> set[str]:
    try:
        answer = call(*arguments, **named)
    except MnemorayError as error:
        return {f"{name}: {error.status or error.code}"}
    empty = ["empty"] if name == "context" and not answer.prompt else []
    return {f"{name}: {'+'.join(signs)}"} if (signs := [*empty, *answer.degraded]) else set()
