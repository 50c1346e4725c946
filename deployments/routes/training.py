"""Training samples, training jobs and the model registry."""

from typing import Annotated

from fastapi import Query

from deployments.routing import IdempotencyKey, new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.learning import queue, registry, samples
from mnemoray.wire.training import (
    AddSamples,
    Model,
    ModelVersions,
    SampleCounts,
    SamplesAdded,
    ServeVersion,
    SubmitJob,
    TrainingJob,
    TrainingJobs,
)

router = new_router("training", "/v1/training")


@router.post("/samples")
def add_samples(engine: Engine, caller: Caller, body: AddSamples) -> SamplesAdded:
    """Keeps labelled texts for the tagger, and dialogues for the segmenter. Every later job learns from them."""
    return samples.add_samples(engine, caller, body)


@router.get("/samples")
def count_samples(engine: Engine, caller: Caller) -> SampleCounts:
    return samples.count_samples(engine, caller)


@router.delete("/samples", status_code=204)
def delete_samples(engine: Engine, caller: Caller) -> None:
    """Deletes all that were sent. Reviewers' decisions stay."""
    samples.delete_samples(engine, caller)


@router.post("/jobs")
def submit_job(engine: Engine, caller: Caller, body: SubmitJob, idempotency_key: IdempotencyKey = None) -> TrainingJob:
    """Queues a fine-tuning of one of the tenant's models. The result serves only if it beats the serving version."""
    return queue.submit(engine, caller, body, idempotency_key)


@router.get("/jobs")
def list_jobs(
    engine: Engine,
    caller: Caller,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: Annotated[str | None, Query(pattern="^[0-9a-f]{32}$")] = None,
) -> TrainingJobs:
    """Newest first, without logs and loss curves."""
    return queue.list_jobs(engine, caller, limit, cursor)


@router.get("/jobs/{job_id}")
def get_job(engine: Engine, caller: Caller, job_id: str) -> TrainingJob:
    return queue.get_job(engine, caller, job_id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(engine: Engine, caller: Caller, job_id: str) -> TrainingJob:
    return queue.cancel(engine, caller, job_id)


@router.get("/models/{model}")
def list_versions(engine: Engine, caller: Caller, model: Model) -> ModelVersions:
    return registry.list_versions(engine, caller, model)


@router.put("/models/{model}/serving")
def serve_version(engine: Engine, caller: Caller, model: Model, body: ServeVersion) -> ModelVersions:
    """Serves a version whatever its metrics, from the next request on."""
    return registry.serve_version(engine, caller, model, body.version)


@router.post("/models/{model}/rollback")
def roll_back(engine: Engine, caller: Caller, model: Model) -> ModelVersions:
    """Serves the version that served before this one, or else the bundled model."""
    return registry.roll_back(engine, caller, model)
