"""Training samples, jobs and model versions. Every call needs the `train` scope."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing, nothing, segment
from mnemoray.transport import Call, Pages

_SAMPLES, _JOBS, _MODELS = (f"/v1/training/{name}" for name in ("samples", "jobs", "models"))


class TrainingCalls:
    @endpoint
    def add_samples(
        self,
        samples: Sequence[wire.training.Sample | Mapping[str, Any]] = (),
        *,
        dialogues: Sequence[wire.training.Dialogue | Mapping[str, Any]] = (),
    ) -> Call[wire.training.SamplesAdded]:
        """Up to 1,000 samples for the tagger, and as many dialogues for the segmenter."""
        body = {"samples": list(samples), "dialogues": list(dialogues)}
        return Call("POST", _SAMPLES, wire.training.SamplesAdded.model_validate_json, body)

    @endpoint
    def count_samples(self) -> Call[wire.training.SampleCounts]:
        return Call("GET", _SAMPLES, wire.training.SampleCounts.model_validate_json)

    @endpoint
    def delete_samples(self) -> Call[None]:
        """Deletes all that were sent. Reviewers' decisions stay."""
        return Call("DELETE", _SAMPLES, nothing)

    @endpoint
    def train(self, model: wire.training.Model, **settings: Any) -> Call[wire.training.TrainingJob]:
        """Queues a job. `settings` are those of `JobSettings`, such as `epochs=3`."""
        return Call(
            "POST", _JOBS, wire.training.TrainingJob.model_validate_json, {"model": model, "settings": settings}
        )

    @endpoint
    def training_job(self, id: str) -> Call[wire.training.TrainingJob]:
        return Call("GET", f"{_JOBS}/{segment(id)}", wire.training.TrainingJob.model_validate_json)

    @listing
    def training_jobs(self, *, page_size: int = 50) -> Pages[wire.training.TrainingJob]:
        """Newest first, without logs and loss curves."""
        return Pages(
            Call("GET", _JOBS, wire.training.TrainingJobs.model_validate_json, params={"limit": page_size}),
            lambda p: p.jobs,
        )

    @endpoint
    def cancel_training(self, id: str) -> Call[wire.training.TrainingJob]:
        return Call("POST", f"{_JOBS}/{segment(id)}/cancel", wire.training.TrainingJob.model_validate_json)

    @endpoint
    def model_versions(self, model: wire.training.Model) -> Call[wire.training.ModelVersions]:
        return Call("GET", f"{_MODELS}/{segment(model)}", wire.training.ModelVersions.model_validate_json)

    @endpoint
    def serve_version(self, model: wire.training.Model, version: int) -> Call[wire.training.ModelVersions]:
        """Whatever its metrics. 0 is the bundled model."""
        return Call(
            "PUT",
            f"{_MODELS}/{segment(model)}/serving",
            wire.training.ModelVersions.model_validate_json,
            {"version": version},
        )

    @endpoint
    def roll_back(self, model: wire.training.Model) -> Call[wire.training.ModelVersions]:
        """To the version that served before this one, or else to the bundled model."""
        return Call("POST", f"{_MODELS}/{segment(model)}/rollback", wire.training.ModelVersions.model_validate_json)
