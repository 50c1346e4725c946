"""Makes statements, and stores each once."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from memory.change import Change
from memory.language.dates import find_period
from memory.language.lexicon import fold
from memory.language.recurrence import find_recurrence
from memory.privacy.masking import Masked
from memory.records import Statement, new_id
from memory.writing.lookup import Wordings
from memory.writing.notes import NOTE_RETENTION_DAYS, domain_of, stricter
from mnemoray.wire.inference import Encoding

MAX_MESSAGE_IDS = 100


def new_statement(
    masked: Masked, encoding: Encoding | None, said_at: datetime, zone: ZoneInfo, now: datetime, **fields: Any
) -> Statement:
    recurs = find_recurrence(masked.text, zone)
    statement = Statement(
        id=new_id(),
        text=masked.text,
        numbers=masked.numbers,
        said_at=said_at,
        stored_at=now,
        expires_at=now + timedelta(days=NOTE_RETENTION_DAYS),
        about=None if recurs else find_period(masked.text, said_at, zone),
        details={"recurs": recurs} if recurs else {},
        **fields,
    )
    return encoded(statement, encoding, fields.get("domain") or domain_of(encoding))


def encoded(statement: Statement, encoding: Encoding | None, domain: str) -> Statement:
    if encoding is None:
        return replace(statement, domain=domain)
    return replace(statement, domain=domain, vectors=encoding.vectors, domain_vectors=encoding.by_domain.get(domain))


def keep(change: Change, said: Statement, slot_domains: Iterable[str] = ()) -> tuple[Statement, bool]:
    """The stored statement, and whether it is new. Words said again add their message to the first saying."""
    if (domain := stricter(said.domain, *slot_domains)) != said.domain:
        said = replace(said, domain=domain, domain_vectors=None)
    if said.id in change.snapshot.records:
        return change.put(said, "tagged"), True
    for first in change.snapshot.view(Wordings).like(said):
        if _can_stand_for(change, first, said):
            ids = tuple(dict.fromkeys(first.message_ids + said.message_ids))
            ids = ids[:1] + ids[1:][1 - MAX_MESSAGE_IDS :]
            tags = tuple(dict.fromkeys(first.tags + said.tags))
            return change.update(first, "confirmed", message_ids=ids, tags=tags, expires_at=said.expires_at), False
    return change.put(said, "created"), True


def _can_stand_for(change: Change, first: Statement, said: Statement) -> bool:
    """Not "I ran today" of another day, nor words whose fact has ended since."""
    same = all(
        getattr(first, name) == getattr(said, name) for name in ("about", "numbers", "source", "status", "passing")
    )
    return (
        same
        and fold(first.text).rstrip(".!。") == fold(said.text).rstrip(".!。")
        and not (first.untagged or said.untagged or first.denies or first.lapsed(change.now))
        and stricter(first.domain, said.domain) == first.domain
        and all(fact.status in ("active", "pending") for fact in change.snapshot.citing(first.id))
    )
