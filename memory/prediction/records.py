"""What is kept of a suggestion."""

from datetime import datetime, timedelta

from memory.records import Record

LIFE = timedelta(hours=12)


class Expectation(Record, frozen=True, kw_only=True, tag="expectation"):
    """A routine that was announced. While it is kept, the same one is not announced again."""

    intent: str
    expected_at: datetime
    suggested_at: datetime

    def task(self) -> tuple[str, datetime]:
        return "drop suggestion", self.expected_at + LIFE
