"""Keeps an old file from bringing an erased person back."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from memory.clock import in_utc
from memory.importing.entries import Entry
from memory.importing.reading import Contents
from memory.importing.rows import LineError
from mnemoray import Mnemoray
from mnemoray.wire.remember import Message

_REFUSAL = "this person has been erased. Remove the row, or give --include-erased if they have come back"


def refuse_erased(memory: Mnemoray, contents: Contents, timezone: str | None) -> None:
    """Only what is dated after a person's last erasure stays."""

    @cache
    def erased_at(user_id: str | None) -> datetime | None:
        return next((erasure.requested_at for erasure in memory.erasures(user_id, page_size=1)), None)

    def outdated(entry: Entry) -> bool:
        said_at = entry.content.timestamp if isinstance(entry.content, Message) else entry.content.valid_from
        erased = erased_at(None) and erased_at(entry.user_id)  # Where nobody was erased, one call tells.
        return bool(erased and not (said_at and in_utc(said_at, ZoneInfo(timezone or "UTC")) > erased))

    lines = dict.fromkeys(entry.line for entry in contents.entries if outdated(entry))
    contents.refused += [LineError(line, _REFUSAL) for line in lines]
    contents.entries = [entry for entry in contents.entries if not outdated(entry)]
