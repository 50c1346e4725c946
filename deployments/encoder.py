"""The Encoder deployment: embeddings, topic units and reranking."""

from functools import partial

from ray import serve

from deployments.model_thread import ModelThread
from mnemoray.wire.inference import Encoding, Segmented, Turn
from mnemoray.wire.training import Weights
from models.settings import ModelSettings


class Encoder:
    def __init__(self, settings: ModelSettings) -> None:
        from models import encoder  # only this deployment's replicas pay for the import

        encoder.prepare(settings)
        self._model = encoder.Encoder(settings)
        self._thread = ModelThread()

    async def reconfigure(self, config: dict[str, int]) -> None:
        for batched in (self.encode, self.encode_queries):
            batched.set_max_batch_size(config["max_batch_size"])  # type: ignore[attr-defined]

    async def ready(self) -> None:
        """Answers once the model is loaded."""

    @serve.batch(batch_wait_timeout_s=0)  # a batch is whatever arrived while the last one ran
    async def encode(self, requests: list[list[str]]) -> list[list[Encoding]]:
        return await self._thread.run_together(self._model.encode, requests)

    @serve.batch(batch_wait_timeout_s=0)
    async def encode_queries(self, requests: list[list[str]]) -> list[list[Encoding]]:
        return await self._thread.run_together(partial(self._model.encode, query=True), requests)

    async def segment(self, turns: list[Turn], state: bytes, weights: Weights | None = None) -> Segmented:
        tenants_own = (weights,) if weights else ()
        return await self._thread.run(lambda: self._model.segment(turns, state, *tenants_own))

    async def rerank(self, texts: list[str], query: str) -> list[float]:
        return await self._thread.run(lambda: self._model.rerank(query, texts))
