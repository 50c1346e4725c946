"""How likely two devices are to be in the same hands."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from memory.behaviour.events import read_events
from memory.behaviour.likeness import cosine
from memory.behaviour.switches import switches
from memory.engine import Engine
from memory.identity.schema import identifiers
from memory.stores.rows import User
from mnemoray.wire.identity import Affinity

SHARE_ABOVE = 0.85
VERIFIED, PAGES, HOURS = 0.5, 0.3, 0.2
"""Neither behaviour nor an identifier alone passes 0.5."""
FULL_WEIGHT_FROM_PAGES = 5
"""Everybody opens the home page, so fewer shared pages count for less."""
_LOOKBACK = timedelta(days=30)


@dataclass(frozen=True)
class Footprint:
    identifiers: frozenset[str]
    pages: dict[str, float]
    hours: dict[int, float]


def footprint(engine: Engine, device: User) -> Footprint:
    with engine.users.read(device) as snapshot:
        may_infer = switches(snapshot).inference
    events = read_events(engine, device, engine.clock() - _LOOKBACK) if may_infer else []
    hours: dict[int, float] = defaultdict(float)
    for _, hour in {(event.at.date(), event.at.hour) for event in events}:
        for step, weight in ((-1, 0.5), (0, 1.0), (1, 0.5)):  # A person picks up one device after the other.
            hours[(hour + step) % 24] += weight
    verified = engine.database.rows(select(identifiers.c.digest).filter_by(owner=device.epoch))
    return Footprint(frozenset(row.digest for row in verified), {e.page: 1.0 for e in events if e.page}, hours)


def affinity(one: Footprint, other: Footprint) -> Affinity:
    shared = len(one.pages.keys() & other.pages.keys())
    pages = cosine(one.pages, other.pages) * min(1, shared / FULL_WEIGHT_FROM_PAGES)
    hours, verified = cosine(one.hours, other.hours), not one.identifiers.isdisjoint(other.identifiers)
    score = VERIFIED * verified + PAGES * pages + HOURS * hours
    return Affinity(score=round(score, 4), pages=round(pages, 4), hours=round(hours, 4), verified=verified)
