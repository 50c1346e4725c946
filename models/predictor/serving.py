"""Runs a trained predictor, without torch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from mnemoray.wire.activity import Activity, Forecast, Question
from models.onnx import open_session
from models.predictor.features import Reader, Vocabulary
from models.versions import Versions

NETWORK, MANIFEST = "network.onnx", "predictor.json"
LOAD_WAIT_S = 2.0


class Manifest(msgspec.Struct, frozen=True):
    intents: list[str]
    """The keyed hashes of those that have an embedding, in its order."""
    labels: dict[str, str]
    """The sealed names of the commonest."""
    read_at_s: float
    """It has seen no event that was stored later."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=cls)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.intents, list(self.labels))


class Model:
    def __init__(self, folder: Path) -> None:
        manifest = Manifest.read(folder)
        self.labels, self._vocabulary = manifest.labels, manifest.vocabulary
        self._session = open_session(folder / NETWORK)

    def chances(
        self, activity: Activity, at_s: Sequence[float], local_min: Sequence[int]
    ) -> Iterator[dict[str, float]]:
        """For each of these moments."""
        reader = Reader(activity, self._vocabulary)
        for inputs, candidates in reader.read_all(at_s, local_min):
            (chances,) = self._session.run(None, inputs._asdict())
            for row, numbers in zip(chances.tolist(), candidates.tolist(), strict=True):
                yield {reader.names[number]: chance for number, chance in zip(numbers, row, strict=True) if number >= 0}


class Predictor:
    """Each question names its version, so a promotion or a rollback needs no word to the replicas."""

    def __init__(self) -> None:
        self._versions = Versions(Model, LOAD_WAIT_S)

    def predict(self, question: Question) -> Forecast | None:
        if (model := self._versions.get(question.weights)) is None:
            return None
        (chances,) = model.chances(question.activity, [question.at_s], [question.local_min])
        return Forecast(chances, model.labels)
