"""Training samples, jobs and model versions. Every call needs the `train` scope."""

from collections.abc import Mapping, Sequence
from typing import Any

from mnemoray.endpoint import endpoint, listing, nothing, segment
from mnemoray.transport import Call, Pages
from mnemoray.wire.training import (
    Dialogue,
    Model,
    ModelVersions,
    Sample,
    SampleCounts,
    SamplesAdded,
    TrainingJob,
    TrainingJobs,
)

_SAMPLES, _JOBS, _MODELS = (f"/v1/training/{name}" for name in ("samples", "jobs", "models"))


class TrainingCalls:
    @endpoint
    def add_samples(
        self,
        samples: Sequence[Sample | Mapping[str, Any]] = (),
        *,
        dialogues: Sequence[Dialogue | Mapping[str, Any]] = (),
    ) -> Call[SamplesAdded]:
        """Up to 1,000 samples for the tagger, and as many dialogues for the segmenter."""
        body = {"samples": list(samples), "dialogues": list(dialogues)}
        return Call("POST", _SAMPLES, SamplesAdded.model_validate_json, body)

    @endpoint
    def count_samples(self) -> Call[SampleCounts]:
        return Call("GET", _SAMPLES, SampleCounts.model_validate_json)

    @endpoint
    def delete_samples(self) -> Call[None]:
        """Deletes all that were sent. Reviewers' decisions stay."""
        return Call("DELETE", _SAMPLES, nothing)

    @endpoint
    def train(self, model: Model, **settings: Any) -> Call[TrainingJob]:
        """Queues a job. `settings` are those of `JobSettings`, such as `epochs=3`."""
        return Call("POST", _JOBS, TrainingJob.model_validate_json, {"model": model, "settings": settings})

    @endpoint
    def training_job(self, id: str) -> Call[TrainingJob]:
        return Call("GET", f"{_JOBS}/{segment(id)}", TrainingJob.model_validate_json)

    @listing
    def training_jobs(self, *, page_size: int = 50) -> Pages[TrainingJob]:
        """Newest first, without logs and loss curves."""
        return Pages(
            Call("GET", _JOBS, TrainingJobs.model_validate_json, params={"limit": page_size}), lambda p: p.jobs
        )

    @endpoint
    def cancel_training(self, id: str) -> Call[TrainingJob]:
        return Call("POST", f"{_JOBS}/{segment(id)}/cancel", TrainingJob.model_validate_json)

    @endpoint
    def model_versions(self, model: Model) -> Call[ModelVersions]:
        return Call("GET", f"{_MODELS}/{segment(model)}", ModelVersions.model_validate_json)

    @endpoint
    def serve_version(self, model: Model, version: int) -> Call[ModelVersions]:
        """Whatever its metrics. 0 is the bundled model."""
        return Call(
            "PUT", f"{_MODELS}/{segment(model)}/serving", ModelVersions.model_validate_json, {"version": version}
        )

    @endpoint
    def roll_back(self, model: Model) -> Call[ModelVersions]:
        """To the version that served before this one, or else to the bundled model."""
        return Call("POST", f"{_MODELS}/{segment(model)}/rollback", ModelVersions.model_validate_json)
