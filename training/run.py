"""One attempt at a job, as its recipe sees it."""

import hashlib
import io
import math
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from memory.engine import Engine
from memory.learning import queue
from mnemoray.wire.training import TrainingJob
from models import registry
from models.settings import ModelSettings
from training.leftovers import checkpoint_uri

CURVE_POINTS = 200
LOG_LINES = 200
SAVE_EVERY_S = 2.0


class StoppedError(Exception):
    """The job was cancelled, or has gone to another runner."""


class Run:
    def __init__(self, engine: Engine, models: ModelSettings, tenant: str, job: TrainingJob) -> None:
        self.engine, self.models, self.tenant, self.job, self.settings = engine, models, tenant, job, job.settings
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.serving: Path | None = None
        """The serving version's files. None if there is none, or if it learned from somebody who has since left."""
        self.data_fingerprint = ""
        self.checkpoint_uri = checkpoint_uri(engine, job.id)
        self._losses: list[float] = []
        self._saved_at = 0.0

    def log(self, line: str) -> None:
        self.job.log = [*self.job.log[1 - LOG_LINES :], f"{self.engine.clock():%H:%M:%S} {line}"]
        self._save()

    def report(self, done: float, loss: float) -> None:
        """`done` is the share of the whole fit."""
        if not math.isfinite(loss):
            raise FloatingPointError
        curve = self.job.losses
        while curve and curve[-1][0] > round(done, 4):  # steps that are being repeated since the checkpoint
            curve.pop()
        self._losses.append(loss)
        self.job.progress = round(min(done, 0.99), 4)
        if not curve or done - curve[-1][0] >= 1 / CURVE_POINTS:
            curve.append((round(done, 4), round(fmean(self._losses), 4)))
            self._losses.clear()
        if time.monotonic() - self._saved_at > SAVE_EVERY_S:
            self._save()

    def fingerprint(self, items: Iterable[object]) -> str:
        """Of the items' `repr`s, in order. It is keyed, so that it confirms no guess at a sample."""
        digest = hashlib.sha256()
        for item in items:
            digest.update(repr(item).encode(errors="replace") + b"\0")
        return self.engine.keyring.root.digest("data set", digest.digest())

    def save_checkpoint(self, state: dict[str, Any]) -> None:
        """Tensors and plain values, such as state dicts and a step count."""
        torch.save({"data": self.data_fingerprint, "state": state}, buffer := io.BytesIO())
        self._save()
        registry.write(self.checkpoint_uri, buffer.getvalue())

    def load_checkpoint(self) -> dict[str, Any] | None:
        if (data := registry.read(self.checkpoint_uri)) is None:
            return None
        saved = torch.load(io.BytesIO(data), self.device, weights_only=True)
        same = saved["data"] == self.data_fingerprint
        self.log("Resuming from the checkpoint." if same else "The data changed since the checkpoint; starting over.")
        return saved["state"] if same else None

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        with self.engine.database.transaction() as connection:
            if not queue.save(self.engine, connection, self.job):
                raise StoppedError
