"""What a search is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from memory.policy.slots import Slot, default_slots
from memory.records import Fact, Statement
from mnemoray.wire.inference import Encoding
from mnemoray.wire.recall import Filters


@dataclass(frozen=True)
class Search:
    """Every time in it has a zone."""

    text: str
    encoding: Encoding | None
    """None while the encoder is down."""
    now: datetime
    zone: ZoneInfo
    limit: int = 10
    slots: Mapping[str, Slot] = field(default_factory=default_slots)
    filters: Filters = field(default_factory=Filters)
    as_of: datetime | None = None
    domains: frozenset[str] | None = None
    """All that a confined key may read."""
    withheld: frozenset[str] = frozenset()
    """The slots on trial that this user is not served."""
    explain: bool = False
    shortlist: frozenset[str] | None = None
    """The statements that a vector index found near. Only they and the best keyword matches are then compared."""


@dataclass(frozen=True)
class Hit:
    record: Fact | Statement
    score: float
    """Comparable only within one search."""
    signals: dict[str, float] | None = None
    """With `explain`: what each signal added to the score."""
    replaces: tuple[str, ...] = ()
    """The hits that must stay behind this one, because it ended them."""
