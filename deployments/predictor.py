"""The Predictor deployment: each tenant's intent model."""

import asyncio
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from ray import serve

from deployments.model_thread import ModelThread
from mnemoray.wire.activity import Forecast, Question

if TYPE_CHECKING:
    from models.predictor.serving import Model


class Predictor:
    """It runs on the CPU of a GPU node too: the network is tiny, and most of the work is counting a person's events."""

    def __init__(self) -> None:
        from models.predictor import serving  # only this deployment's replicas pay for the import

        self._versions = serving.Predictor().versions
        self._thread = ModelThread()

    async def reconfigure(self, config: dict[str, int]) -> None:
        self._predict.set_max_batch_size(config["max_batch_size"])  # type: ignore[attr-defined]

    async def ready(self) -> None:
        """Answers once it can load a model."""

    async def predict(self, question: Question) -> Forecast | None:
        """Its version is loaded before it joins a batch, so one tenant's slow or lost weights hold up no other."""
        model = await asyncio.to_thread(self._versions.get, question.weights)
        return await self._predict((model, question)) if model else None

    @serve.batch(batch_wait_timeout_s=0)
    async def _predict(self, requests: list[tuple["Model", Question]]) -> list[Forecast]:
        groups = defaultdict(list)
        for index, (model, _) in enumerate(requests):
            groups[model].append(index)
        forecasts: dict[int, Forecast] = {}
        for model, indexes in groups.items():
            results = await self._thread.run(partial(model.forecasts, [requests[index][1] for index in indexes]))
            forecasts.update(zip(indexes, results, strict=True))
        return [forecasts[index] for index in range(len(requests))]
