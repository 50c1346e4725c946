"""What passes between the memory and the intent predictor, which knows an intent only by a keyed hash."""

from dataclasses import dataclass, field

from mnemoray.wire.training import Weights

DAY_MIN = 24 * 60
WEEK_MIN = 7 * DAY_MIN
HISTORY = 1000
"""How many of a person's latest events a prediction rests on."""


@dataclass(frozen=True, slots=True)
class Timeline:
    """In columns, oldest first."""

    at_s: list[float] = field(default_factory=list)
    local_min: list[int] = field(default_factory=list)
    """On the person's wall clock, counted from a Monday at 00:00."""
    names: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class StandingHabit:
    intent: str
    minutes: tuple[int, ...]
    """Of the week, from Monday at 00:00."""
    known_at_s: float


@dataclass(frozen=True, slots=True)
class Activity:
    events: Timeline
    """Named by their intents."""
    memories: Timeline = field(default_factory=Timeline)
    """When something was remembered, named by its domain."""
    habits: list[StandingHabit] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Question:
    weights: Weights
    activity: Activity
    at_s: float
    local_min: int


@dataclass(frozen=True, slots=True)
class Forecast:
    chances: dict[str, float]
    """By intent. What they leave of 1 is the chance of an intent that is not among them."""
    labels: dict[str, str]
    """The sealed names of the common intents, which the person may never have had."""
