"""What is stored for a user. A record is sealed whole, never changed in place, and stored under its tag."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from mnemoray.wire.inference import Vectors
from mnemoray.wire.memories import Source, Status

UNSORTED = "unsorted"
"""The domain of what was stored while the encoder was down. No confined key reads it."""


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Subclass it, with a `tag`, to store something new: it is then sealed, cached and erased like the rest."""

    id: str
    order: int = 0
    """Arrival order within the user; set when first stored."""

    def task(self) -> tuple[str, datetime] | None:
        """The next thing that the Keeper or a reviewer must do about it, and when."""
        return None


class Wording(Struct, frozen=True, array_like=True):
    """What a memory said until an edit."""

    revision: int
    text: str


class Statement(Record, frozen=True, kw_only=True, tag="statement"):
    """What somebody said, masked, in their own words."""

    text: str
    said_at: datetime
    stored_at: datetime
    note: bool = True
    """Whether it is a memory in its own right, and not only the evidence of facts."""
    speaker: str = "user"
    session: str = ""
    position: int = 0
    """Its place among the session's messages, kept or not."""
    message_ids: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    domain: str = "general"
    source: Source = "conversation"
    status: Status = "active"
    about: tuple[datetime, datetime] | None = None
    """The time that its words refer to ("last week")."""
    vectors: Vectors | None = None
    domain_vectors: Vectors | None = None
    """From its domain's own encoder, if that has one."""
    numbers: tuple[tuple[str, str], ...] = ()
    """Each masked number, as (mask, whole)."""
    expires_at: datetime | None = None
    passing: bool = False
    """Use does not renew it, and it is deleted when it expires."""
    used_at: datetime | None = None
    details: dict[str, str] = {}
    earlier: tuple[Wording, ...] = ()
    untagged: bool = False
    """Stored while the tagger was down."""
    previous: str | None = None
    """The turn before it, kept only until the tagger has read both."""

    def task(self) -> tuple[str, datetime] | None:
        if self.untagged or self.vectors is None:
            return "finish", self.stored_at
        return ("expire", self.expires_at) if self.expires_at and self.status == "active" else None


class Evidence(Struct, frozen=True, array_like=True):
    statement_id: str
    start: int
    end: int
    true_at: datetime


class Fact(Record, frozen=True, kw_only=True, tag="fact"):
    subject: str = "user"
    subject_id: str | None = None
    slot: str
    value: str
    evidence: tuple[Evidence, ...]
    """Never empty. The first one's statement is the fact's text."""
    status: Status = "active"
    confidence: float = 1.0
    source: Source = "conversation"
    domain: str = "general"
    tags: tuple[str, ...] = ()
    valid_from: datetime
    valid_until: datetime | None = None
    ended_by: str | None = None
    """The fact that replaced it, or the statement that denied it."""
    stored_at: datetime
    expires_at: datetime | None = None
    used_at: datetime | None = None
    waits_for: Literal["review", "check"] | None = None
    details: dict[str, str] = {}
    earlier: tuple[Wording, ...] = ()
    previous: str | None = None
    """The turn before its statement, kept only while a reviewer needs it."""

    def task(self) -> tuple[str, datetime] | None:
        if self.waits_for:
            return self.waits_for, self.stored_at
        return ("expire", self.expires_at) if self.expires_at and self.status != "archived" else None
