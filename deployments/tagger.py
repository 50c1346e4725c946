"""The Tagger deployment: what each utterance says, as operations on slots."""

from collections import defaultdict
from functools import partial

from ray import serve

from deployments.model_thread import ModelThread
from mnemoray.wire.inference import Reading, Utterance
from models.settings import ModelSettings


class Tagger:
    def __init__(self, settings: ModelSettings) -> None:
        from models.taggers import engines  # only this deployment's replicas pay for the import

        engines.prepare(settings)
        self._model = engines.load_tagger(settings)
        self._thread = ModelThread()

    async def reconfigure(self, config: dict[str, int]) -> None:
        self.tag.set_max_batch_size(config["max_batch_size"])  # type: ignore[attr-defined]

    async def ready(self) -> None:
        """Answers once the model is loaded."""

    @serve.batch(batch_wait_timeout_s=0)
    async def tag(
        self, requests: list[list[Utterance]], tenants: list[str], slots: list[dict[str, str]]
    ) -> list[list[Reading]]:
        """Only requests of one tenant, with the same slots, go to the model together."""
        groups = defaultdict(list)
        for index, tenant in enumerate(tenants):
            groups[tenant, tuple(slots[index].items())].append(index)
        readings: dict[int, list[Reading]] = {}
        for (tenant, described), indexes in groups.items():
            tag = partial(self._model.tag, tenant=tenant, slots=dict(described))
            results = await self._thread.run_together(tag, [requests[index] for index in indexes])
            readings.update(zip(indexes, results, strict=True))
        return [readings[index] for index in range(len(requests))]
