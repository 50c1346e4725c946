"""Runs requests that arrive together as one, since a trip to a thread or a store costs more than what it carries."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from deployments.routing import in_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST = 128


class Together(Generic[Item, Result]):
    """A batch is whatever arrived while the last one ran, so no item waits for company, or gets an earlier answer."""

    def __init__(self, work: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._work = work
        self._waiting: dict[Hashable, list[tuple[Item, asyncio.Future[Result]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def run(self, tenant: str, item: Item) -> asyncio.Future[Result]:
        """A batch is of one tenant, and runs within the walls of the request that began it."""
        loop = asyncio.get_running_loop()
        if (lane := (loop, tenant)) not in self._waiting:
            self._waiting[lane] = []
            self._tasks.add(task := loop.create_task(self._drain(lane)))
            task.add_done_callback(self._tasks.discard)
        self._waiting[lane].append((item, answer := loop.create_future()))
        return answer

    async def _drain(self, lane: Hashable) -> None:
        waiting = self._waiting[lane]
        try:
            while batch := waiting[:MOST]:
                del waiting[:MOST]
                try:
                    results = await in_thread(self._work, [item for item, _ in batch])
                except Exception as error:
                    for _, answer in batch:
                        if not answer.cancelled():
                            answer.set_exception(error)
                else:
                    for (_, answer), result in zip(batch, results, strict=True):
                        if not answer.cancelled():
                            answer.set_result(result)
        finally:
            del self._waiting[lane]
