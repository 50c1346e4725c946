"""The Predictor deployment: each tenant's intent model."""

from deployments.model_thread import ModelThread
from mnemoray.wire.activity import Forecast, Question


class Predictor:
    """It does not batch: most of the work is on one person's history, and one tenant's lost weights fail no other."""

    def __init__(self) -> None:
        from models.predictor import serving  # only this deployment's replicas pay for the import

        self._model = serving.Predictor()
        self._thread = ModelThread()

    async def ready(self) -> None:
        """Answers once it can load a model."""

    async def predict(self, question: Question) -> Forecast | None:
        return await self._thread.run(lambda: self._model.predict(question))
