"""What is stored of devices."""

from memory.records import Record


class Traits(Record, frozen=True, kw_only=True, tag="traits"):
    """The coarse kind of the person's device. The fingerprint itself is not kept."""

    cohorts: tuple[str, ...]
    """From narrow to wide."""


class Shared(Record, frozen=True, kw_only=True, tag="shared"):
    """Marks a user as the memory of several devices, and of no one person."""


class Merge(Record, frozen=True, kw_only=True, tag="merge"):
    """A visitor's history came in. It also answers a retry."""

    visitor_id: str
    memory_ids: tuple[str, ...]
    events: int
    shared: str | None
