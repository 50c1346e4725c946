"""What a session has worked out, so that "that day" and "the order" need no parsing again."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from memory.language.dates import find_period, refers_back
from memory.policy.references import cued_reference

Period = tuple[datetime, datetime]


class Values(Struct):
    date: Period | None = None
    order: str | None = None

    def work_out(self, text: str, said_at: datetime, zone: ZoneInfo) -> Period | None:
        """Takes in a message, and returns the time that it refers to."""
        self.order = cued_reference(text) or self.order
        if self.date and refers_back(text):
            return self.date
        period = find_period(text, said_at, zone)
        self.date = period or self.date
        return period

    def shown(self, zone: ZoneInfo) -> dict[str, str]:
        shown = {"order": self.order} if self.order else {}
        if self.date:
            days = (
                time.astimezone(zone).date().isoformat() for time in (self.date[0], self.date[1] - timedelta.resolution)
            )
            shown["date"] = "/".join(dict.fromkeys(days))
        return shown

    def meant_by(self, query: str, zone: ZoneInfo) -> str | None:
        """The date that a query's "that day" stands for."""
        return self.date[0].astimezone(zone).date().isoformat() if self.date and refers_back(query) else None
