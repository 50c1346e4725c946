"""The memory's ports over Serve handles. They block, so call them from a worker thread, never from the loop."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from ray.exceptions import RayTaskError
from ray.serve.handle import DeploymentHandle

from memory.errors import UnavailableError
from memory.stores.breaker import Breaker
from mnemoray.wire.activity import Forecast, Question
from mnemoray.wire.inference import Encoding, Reading, Segmented, Turn, Utterance
from mnemoray.wire.training import Weights

Item = TypeVar("Item", str, Turn, Utterance)

SLICE_ITEMS = 32
SLICE_CHARS = 4000
ALLOWANCE_S_PER_CHAR = 0.002
TRIAL_EVERY_S = 0.5


def slices(items: Sequence[Item]) -> Iterator[list[Item]]:
    """A long request goes to the model a slice at a time, so that others get their turn in between."""
    taken: list[Item] = []
    for item in items:
        if taken and (len(taken) == SLICE_ITEMS or _chars([*taken, item]) > SLICE_CHARS):
            yield taken
            taken = []
        taken.append(item)
    if taken:
        yield taken


def _chars(items: Sequence[str | Turn | Utterance]) -> int:
    return sum(len(item if isinstance(item, str) else item.text) for item in items)


class RemoteModel:
    def __init__(self, handle: DeploymentHandle, loop: asyncio.AbstractEventLoop, timeout_s: float) -> None:
        self._handle, self._loop, self._timeout_s = handle, loop, timeout_s
        # Serve queues calls for a model that has no replica. Each would hold a request's thread for the whole timeout.
        self._breaker = Breaker(0.5, min_calls=4, max_calls=8, cooldown_s=TRIAL_EVERY_S)

    def _each(self, method: str, items: Sequence[Item], *arguments: Any) -> list[Any]:
        return [result for part in slices(items) for result in self._call(method, part, *arguments)]

    def _call(self, method: str, items: list[Item], *arguments: Any) -> Any:
        return self._ask(method, ALLOWANCE_S_PER_CHAR * _chars(items), items, *arguments)

    def _ask(self, method: str, allowance_s: float, *arguments: Any) -> Any:
        async def call() -> Any:
            return await getattr(self._handle, method).remote(*arguments)

        name = self._handle.deployment_name
        if not self._breaker.allows():
            raise UnavailableError(f"The {name} is not answering; try again.")
        future = asyncio.run_coroutine_threadsafe(call(), self._loop)
        try:
            result = future.result(self._timeout_s + allowance_s)
        except Exception as error:
            future.cancel()
            # A model that says that it failed is up, and one tenant's bad weights must not cut off the rest.
            self._breaker.record(isinstance(error, UnavailableError | RayTaskError))
            raise UnavailableError(f"The {name} did not answer ({type(error).__name__}); try again.") from None
        self._breaker.record(True)
        return result


class RemoteEncoder(RemoteModel):
    def encode(self, texts: Sequence[str], *, query: bool = False) -> list[Encoding]:
        return self._each("encode_queries" if query else "encode", texts)

    def segment(self, turns: Sequence[Turn], state: bytes, weights: Weights | None = None) -> Segmented:
        encodings, starts = [], []
        for part in slices(turns):
            segmented: Segmented = self._call("segment", part, state, weights)
            encodings += segmented.encodings
            starts += segmented.starts
            state = segmented.state
        return Segmented(encodings, starts, state)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._each("rerank", texts, query)


class RemotePredictor(RemoteModel):
    def predict(self, question: Question) -> Forecast | None:
        return self._ask("predict", 0, question)


class RemoteTagger(RemoteModel):
    _version: tuple[Weights | None, bool] = (None, False)

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        return self._each("tag", utterances, tenant, dict(slots), *self._version)

    def tuned(self, weights: Weights, intents: bool = False) -> "RemoteTagger":
        tuned = copy(self)
        tuned._version = weights, intents
        return tuned
