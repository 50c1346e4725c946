"""What is stored for a user. A record is sealed whole, never changed in place, and stored under its tag."""

import os
import time
from datetime import datetime
from typing import Literal

from msgspec import Struct

from mnemoray.wire.inference import Vectors
from mnemoray.wire.memories import Source, Status

UNSORTED = "unsorted"
"""The domain of what was stored while the encoder was down. No confined key reads it."""
ANY_VALUE = "*"
"""In a denial, whatever the slot holds."""


def new_id() -> str:
    """Led by the time, so that inserts land at the end of an index."""
    return f"{time.time_ns() // 1_000_000:012x}{os.urandom(10).hex()}"


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A tagged subclass in any sub-package's records.py is sealed, cached, audited and erased like the rest."""

    id: str
    order: int = 0
    """Arrival order within the user; set when first stored."""

    def task(self) -> tuple[str, datetime] | None:
        """The next thing that the Keeper or a reviewer must do about it, and when."""
        return None

    def cites(self) -> set[str]:
        """The records that it draws its words from. Unless it is a fact, it is deleted when one of them loses words."""
        return set()

    def is_memory(self) -> bool:
        """Whether it is listed, and its changes announced."""
        return False


class Profile(Record, frozen=True, kw_only=True, tag="profile"):
    user_id: str
    timezone: str = "UTC"
    deleted_at_revision: int = 0
    """When words were last deleted. Older session turns may hold them."""


class Denial(Struct, frozen=True, array_like=True):
    subject: str
    subject_id: str | None
    slot: str
    value: str
    true_at: datetime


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
    least_domain: str = "general"
    """Where it was filed before an edit left it unsorted. The Keeper files it no lower."""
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
    denies: tuple[Denial, ...] = ()
    """Kept so that a fact which was said earlier, but arrives later, is ended too."""
    untagged: bool = False
    """Stored while the tagger was down."""
    previous: str | None = None
    """The turn before it, kept only until the tagger has read both."""
    follows: str | None = None
    """Until then too, the statement of the speaker's last turn, in case it asks to forget "that"."""
    writer_domains: frozenset[str] | None = None
    """Until then too, the domains of the key that wrote it, in case it asks to forget something."""

    def task(self) -> tuple[str, datetime] | None:
        if self.untagged or self.vectors is None:
            return "finish", self.stored_at
        return ("expire", self.expires_at) if self.note and self.expires_at and self.status == "active" else None

    def is_memory(self) -> bool:
        return self.note

    def lapsed(self, now: datetime) -> bool:
        """Past its end, though the Keeper may not have seen to it yet."""
        return self.passing and self.expires_at is not None and self.expires_at <= now


class Evidence(Struct, frozen=True, array_like=True):
    statement_id: str
    start: int
    end: int
    true_at: datetime
    """Orders it among rival claims."""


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
    ended_at: datetime | None = None
    """When that was said. `valid_until` may be earlier: "I moved last week"."""
    denial: bool = False
    """Only while it waits for review: approving it ends the facts that it names."""
    stored_at: datetime
    expires_at: datetime | None = None
    used_at: datetime | None = None
    waits_for: Literal["review", "check"] | None = None
    retry_at: datetime | None = None
    details: dict[str, str] = {}
    earlier: tuple[Wording, ...] = ()
    previous: str | None = None
    """The turn before its statement, kept only while a reviewer needs it."""

    def task(self) -> tuple[str, datetime] | None:
        if self.waits_for:
            return self.waits_for, self.retry_at or self.stored_at
        return ("expire", self.expires_at) if self.expires_at and self.status != "archived" else None

    @property
    def since(self) -> datetime:
        return min(evidence.true_at for evidence in self.evidence)

    @property
    def settled(self) -> bool:
        """Whether it has a place in its slot's timeline."""
        return self.status in ("active", "superseded")

    def cites(self) -> set[str]:
        return {evidence.statement_id for evidence in self.evidence}

    def is_memory(self) -> bool:
        return True

    def lapsed(self, now: datetime) -> bool:
        return self.status == "active" and self.valid_until is not None and self.valid_until <= now
