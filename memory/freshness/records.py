"""What is suggested to a person."""

from datetime import datetime, timedelta

from memory.records import Record

SUGGESTION_LIFE = timedelta(days=30)


class Suggestion(Record, frozen=True, kw_only=True, tag="shortcut"):
    """A request that was made three times running."""

    text: str
    domain: str
    profile_id: str
    suggested_at: datetime

    def task(self) -> tuple[str, datetime]:
        return "drop shortcut", self.suggested_at + SUGGESTION_LIFE

    def cites(self) -> set[str]:
        """Its words come from a transcript, so they go at the user's next deletion, as a session's do."""
        return {self.profile_id}
