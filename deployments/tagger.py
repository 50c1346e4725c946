"""The Tagger deployment: what each utterance says, as operations on slots."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ray import serve

from deployments.model_thread import ModelThread
from mnemoray.wire.inference import Reading, Utterance
from mnemoray.wire.training import Weights
from models.settings import ModelSettings

if TYPE_CHECKING:
    from models.taggers.engines import Engine

LOAD_WAIT_S = 4.0
"""Under the default `model_timeout_s`, so that a slow load costs a request nothing but the newer version."""


@dataclass(frozen=True)
class _Request:
    utterances: list[Utterance]
    model: "Engine"
    tenant: str
    slots: tuple[tuple[str, str], ...]
    intents: bool


class Tagger:
    def __init__(self, settings: ModelSettings) -> None:
        from models.taggers import engines, tuned  # only this deployment's replicas pay for the import

        engines.prepare(settings)
        self._taggers = tuned.Taggers(settings, engines.load_tagger(settings), LOAD_WAIT_S)
        self._thread = ModelThread()

    async def reconfigure(self, config: dict[str, int]) -> None:
        self._tag.set_max_batch_size(config["max_batch_size"])  # type: ignore[attr-defined]

    async def ready(self) -> None:
        """Answers once the model is loaded."""

    async def tag(
        self,
        utterances: list[Utterance],
        tenant: str,
        slots: dict[str, str],
        weights: Weights | None = None,
        intents: bool = False,
    ) -> list[Reading]:
        """Each request names its version, so replicas need no telling and a batch never sees two."""
        model = await asyncio.to_thread(self._taggers.tuned, weights, intents) if weights else self._taggers.base
        return await self._tag(_Request(utterances, model, tenant, tuple(slots.items()), intents))

    @serve.batch(batch_wait_timeout_s=0)
    async def _tag(self, requests: list[_Request]) -> list[list[Reading]]:
        """Only requests of one tenant, with the same slots and version, go to the model together."""
        groups = defaultdict(list)
        for index, request in enumerate(requests):
            groups[request.model.name, request.tenant, request.slots, request.intents].append(index)
        readings: dict[int, list[Reading]] = {}
        for (_, tenant, slots, _), indexes in groups.items():
            tag = partial(requests[indexes[0]].model.tag, tenant=tenant, slots=dict(slots))
            results = await self._thread.run_together(tag, [requests[index].utterances for index in indexes])
            readings.update(zip(indexes, results, strict=True))
        return [readings[index] for index in range(len(requests))]
