"""What a review leaves behind."""

from datetime import datetime

from memory.records import Record
from mnemoray.wire.reviews import Decision


class Label(Record, frozen=True, kw_only=True, tag="label"):
    """A reviewer's decision on some words of a statement. It is a training sample, and bars a rejected fact."""

    statement_id: str
    previous: str | None = None
    decision: Decision
    proposed_slot: str
    proposed_value: str
    subject: str
    slot: str
    denial: bool = False
    start: int
    end: int
    decided_at: datetime

    def task(self) -> tuple[str, datetime]:
        return "train", self.decided_at

    def cites(self) -> set[str]:
        return {self.statement_id}
