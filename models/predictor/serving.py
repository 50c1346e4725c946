"""Runs a trained predictor, without torch."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from mnemoray.wire.activity import Activity, Forecast, Question
from models.onnx import open_session
from models.predictor.features import Inputs, Reader, Vocabulary, joined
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
            yield from map(partial(_named, reader), self._run(inputs), candidates)

    def forecasts(self, questions: Sequence[Question]) -> list[Forecast]:
        """For several people, in one run of the network."""
        readers = [Reader(question.activity, self._vocabulary) for question in questions]
        rows = [next(r.read_all([q.at_s], [q.local_min])) for r, q in zip(readers, questions, strict=True)]
        chances = self._run(Inputs(*map(joined, zip(*(inputs for inputs, _ in rows), strict=True))))
        named = map(_named, readers, chances, (candidates[0] for _, candidates in rows))
        return [Forecast(one, self.labels) for one in named]

    def _run(self, inputs: Inputs) -> np.ndarray:
        return self._session.run(None, inputs._asdict())[0]


class Predictor:
    """Each question names its version, so a promotion or a rollback needs no word to the replicas."""

    def __init__(self) -> None:
        self.versions = Versions(Model, LOAD_WAIT_S)

    def predict(self, question: Question) -> Forecast | None:
        model = self.versions.get(question.weights)
        return model.forecasts([question])[0] if model else None


def _named(reader: Reader, chances: np.ndarray, candidates: np.ndarray) -> dict[str, float]:
    pairs = zip(candidates.tolist(), chances.tolist(), strict=False)  # a batch's padding has chances too
    return {reader.names[number]: chance for number, chance in pairs if number >= 0}
