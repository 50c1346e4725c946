"""Training samples, jobs and model versions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from mnemoray.wire.fields import MAX_ITEMS, Id, Request, Response, Value, example, plain

Model = Literal["tagger", "predictor", "segmenter"]
JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Metrics = dict[str, float]
Intent = Annotated[Id, AfterValidator(str.strip)]


@dataclass(frozen=True, slots=True)
class Weights:
    """Tells a model's replica which version to answer with."""

    name: str
    uri: str


class SampleFact(Request):
    slot: Id
    value: Value
    """Words that stand in the sample's text."""
    subject: Id = "user"
    denial: bool = False
    """Whether the text says that it is not, or no longer, true."""


class Sample(Request):
    """For the tagger."""

    text: Value
    intent: Intent | None = None
    facts: list[SampleFact] | None = Field(None, max_length=50)
    """All that the text states. An empty list says that it states none; leave it out if nobody looked."""
    previous: Value | None = None
    """The turn that the text answers."""
    user_id: Id | None = None
    """Who said it. The sample is then erased with them, and obeys their `training` switch."""

    @model_validator(mode="after")
    def _labelled(self) -> Self:
        if self.intent is None and self.facts is None:
            raise ValueError("has no label; give it an intent, facts or both")
        return self


class Dialogue(Request):
    """For the segmenter."""

    turns: list[Annotated[str, Field(max_length=10_000), AfterValidator(plain)]] = Field(min_length=2, max_length=500)
    starts: list[int] = Field(max_length=500)
    """The turns, counted from 0, at which a topic unit starts."""
    roles: list[Literal["user", "assistant"]] | None = None
    """Who spoke each turn. By default they alternate, and the user begins."""
    user_id: Id | None = None

    @model_validator(mode="after")
    def _within(self) -> Self:
        if any(not 0 <= start < len(self.turns) for start in self.starts):
            raise ValueError("has a start that is not one of its turns; count them from 0")
        if self.roles and len(self.roles) != len(self.turns):
            raise ValueError("must have as many roles as turns")
        return self


class AddSamples(Request):
    model_config = example(samples=[{"text": "My card has not come yet", "intent": "card_arrival"}])

    samples: list[Sample] = Field([], max_length=MAX_ITEMS)
    dialogues: list[Dialogue] = Field([], max_length=MAX_ITEMS)


class SamplesAdded(Response):
    stored: int
    """A text that was sent before is stored once, with its latest labels."""
    opted_out: int
    """Left out, because the person switched training off."""


class SampleCounts(Response):
    samples: int
    dialogues: int
    reviews: int


class JobSettings(Request):
    """What is left out is the recipe's choice."""

    epochs: int | None = Field(None, ge=1, le=200)
    learning_rate: float | None = Field(None, gt=0, le=1)
    batch_size: int | None = Field(None, ge=1, le=4096)
    held_out: float = Field(0.1, ge=0.02, le=0.5)
    """The share of the samples that judge the candidate, taken a whole person at a time."""
    seed: int = Field(0, ge=0, lt=2**31)
    cpus: int | None = Field(None, ge=1, le=256)
    gpus: float | None = Field(None, ge=0, le=1)
    promote: bool = True
    """If false, a winning candidate is registered but does not serve."""


class SubmitJob(Request):
    model_config = example(model="tagger")

    model: Model
    settings: JobSettings = JobSettings()


class TrainingJob(Response):
    id: str
    model: Model
    status: JobStatus
    scheduled: bool = False
    settings: JobSettings
    created_at: datetime
    ended_at: datetime | None = None
    attempts: int = 0
    progress: float = 0.0
    """From 0 to 1."""
    log: list[str] = Field(default_factory=list)
    losses: list[tuple[float, float]] = Field(default_factory=list)
    """The loss curve, as (progress, loss)."""
    promoted: bool = False
    reason: str | None = None
    """Why it was or was not promoted, or why it failed."""
    version: int | None = None
    metrics: Metrics = Field(default_factory=dict)
    """The candidate's, on held-out data."""
    baseline: Metrics = Field(default_factory=dict)
    """Those of the model that it had to beat, on the same data."""


class TrainingJobs(Response):
    jobs: list[TrainingJob]
    next_cursor: str | None = None


class ModelVersion(Response):
    model: Model
    version: int
    name: str
    """As audit entries give it."""
    job_id: str
    created_at: datetime
    serving: bool
    available: bool
    """Whether its weights are still kept."""
    fingerprint: str
    """Of the data set."""
    settings: JobSettings
    metrics: Metrics
    baseline: Metrics
    reason: str


class ModelVersions(Response):
    versions: list[ModelVersion]
    """Newest first. If none is serving, the bundled model is."""


class ServeVersion(Request):
    version: int = Field(ge=0, lt=2**31)
    """0 is the bundled model."""
