"""Runs a model off the event loop, one call at a time."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from deployments.failures import log_failure
from memory.errors import UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")


class ModelThread:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "model")

    async def run(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        except Exception as error:
            log_failure("The model", error)
        raise UnavailableError("The model failed.")  # outside the handler, so that Serve logs no cause with it

    async def run_together(
        self, work: Callable[[list[Item]], list[Result]], requests: Sequence[Sequence[Item]]
    ) -> list[list[Result]]:
        """Gives the model the items of all the requests at once, and each request its own results."""
        results = iter(await self.run(lambda: work(list(chain.from_iterable(requests)))))
        return [list(islice(results, len(request))) for request in requests]
