"""What passes between the memory and the models that serve it."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["statement", "request", "chat", "passing", "vague", "forget"]
Action = Literal["assert", "end", "forget", "act"]


@dataclass(frozen=True, slots=True)
class Vectors:
    """Unit-length float16 rows, one for each chunk of a text."""

    data: bytes
    dim: int


@dataclass(frozen=True, slots=True)
class Encoding:
    vectors: Vectors
    domains: dict[str, float]
    """The probability of each domain."""
    by_domain: dict[str, Vectors] = field(default_factory=dict)
    """From the encoders of those likely domains that have their own."""


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    text: str


@dataclass(frozen=True, slots=True)
class Segmented:
    """A session's new turns, encoded and cut into topic units."""

    encodings: list[Encoding]
    starts: list[list[int]]
    """For each turn, the offsets at which a unit starts. A session's first turn does not list 0."""
    state: bytes
    """Small and opaque; hand it back with the session's next turns."""


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    previous: str | None = None


@dataclass(frozen=True, slots=True)
class Operation:
    action: Action
    """`end` is a denial or the past; `act` is behaviour on one occasion."""
    subject: str
    """`user`, or the words that name somebody else ("elder daughter", "Tom", "she")."""
    target: str
    """A slot, or `topic` for words to forget that fit none."""
    value: str
    evidence: tuple[int, int]
    """Where the value stands in the text."""
    confidence: float
    when: str | None = None
    occasion: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What a tagger makes of an utterance. In doubt, its kind is `statement`."""

    kind: Kind
    operations: list[Operation]
    model: str
    intent: str | None = None
    intent_confidence: float = 0.0
