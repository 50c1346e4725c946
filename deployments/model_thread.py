"""Runs a model off the event loop, one call at a time."""

import asyncio
import logging
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from memory.errors import UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")

logger = logging.getLogger("ray.serve")


class ModelThread:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "model")

    async def run(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        except Exception as error:
            # A library's message may quote its input, so only the type and the stack are kept.
            cause = type(error).__name__
            logger.error("The model failed with %s:\n%s", cause, "".join(traceback.format_tb(error.__traceback__)))
        raise UnavailableError(f"The model failed with {cause}.")

    async def run_together(
        self, work: Callable[[list[Item]], list[Result]], requests: Sequence[Sequence[Item]]
    ) -> list[list[Result]]:
        """Gives the model the items of all the requests at once, and each request its own results."""
        results = iter(await self.run(lambda: work(list(chain.from_iterable(requests)))))
        return [list(islice(results, len(request))) for request in requests]
