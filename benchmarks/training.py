"""What the training benchmarks share: the public job API, as a data scientist would call it."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from mnemoray import Mnemoray
from mnemoray.wire.fields import MAX_ITEMS
from mnemoray.wire.remember import Extraction
from mnemoray.wire.training import TrainingJob

Key = Annotated[str, typer.Option(envvar="MNEMORAY_API_KEY", help="An admin key; the run makes a tenant of its own.")]
Url = Annotated[str, typer.Option(envvar="MNEMORAY_URL")]
URL = "http://127.0.0.1:8420"
_EXTRACTED_AT_ONCE = 100


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def new_tenant(url: str, key: str) -> Mnemoray:
    return Mnemoray(url, Mnemoray(url, key).create_tenant(f"training-{time.time_ns()}").key, timeout_s=600)


def send(client: Mnemoray, samples: Sequence[dict[str, Any]]) -> None:
    for start in range(0, len(samples), MAX_ITEMS):
        client.add_samples(samples[start : start + MAX_ITEMS])


def train(
    client: Mnemoray, meanwhile: Callable[[TrainingJob], object] = lambda _: time.sleep(0.5), **settings: Any
) -> TrainingJob:
    job = client.train("tagger", **settings)
    while job.status in ("queued", "running"):
        meanwhile(job)
        job = client.training_job(job.id)
    if job.status != "succeeded":
        raise SystemExit(f"The job ended as {job.status}: {job.reason}")
    return job


def seconds(job: TrainingJob) -> float:
    return ((job.ended_at or job.created_at) - job.created_at).total_seconds()


def extract(client: Mnemoray, rows: Sequence[dict[str, Any]]) -> list[Extraction]:
    texts = [row["text"] for row in rows]
    starts = range(0, len(texts), _EXTRACTED_AT_ONCE)
    return [result for start in starts for result in client.extract(texts[start : start + _EXTRACTED_AT_ONCE]).results]
