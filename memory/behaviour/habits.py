"""Keeps a person's inferred habits in step with their events: one fact for each intent that has a pattern."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import exists, select

from memory.access.caller import Caller
from memory.behaviour.bulk import each_user
from memory.behaviour.events import intent_digest, read_events
from memory.behaviour.patterns import LOOKBACK, find_patterns, home_of
from memory.behaviour.records import Habit
from memory.behaviour.schema import event_days
from memory.behaviour.switches import switches
from memory.behaviour.wording import describe
from memory.change import Cause, Change
from memory.engine import Engine
from memory.freshness.cold import CONFIRMED
from memory.listing import present_all
from memory.policy.slots import Slot
from memory.records import Evidence, Fact, Statement, new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.schema import users
from memory.writing.forgetting import delete
from memory.writing.forms import try_encoding
from memory.writing.notes import domain_of, stricter
from memory.writing.statements import encoded
from mnemoray.wire.inference import Encoding
from mnemoray.wire.memories import Memories

SLOT = "habit"
MAX_HABITS = 50
_ALL_RETIRED_AFTER = timedelta(weeks=5)
"""Without events. Three missed weeks retire any habit; the rest allows for a Keeper that was down."""


@dataclass(frozen=True)
class _Seen:
    text: str
    recurs: str
    confidence: float
    since: datetime


def infer_habits(engine: Engine) -> None:
    has_events = exists().where(event_days.c.owner == users.c.epoch)
    lately = select(users.c.epoch).where(users.c.active_at > engine.clock() - _ALL_RETIRED_AFTER, has_events)
    each_user(engine, lately, _infer)


def infer_now(engine: Engine, caller: Caller, user_id: str) -> Memories:
    """What the Keeper does each night, for one user."""
    caller.require("write")
    caller.require("read")
    if user := engine.users.find(caller, user_id):
        _infer(engine, user)
    with engine.users.read(user and engine.users.at_epoch(user.epoch)) as snapshot:
        inferred = (fact for fact in snapshot.facts.values() if fact.source == "inferred" and fact.status == "active")
        return Memories(memories=present_all(snapshot, caller, engine.clock(), inferred))


def _infer(engine: Engine, user: User) -> None:
    with engine.users.read(user) as snapshot:
        if not switches(snapshot).inference:
            return
        zone = snapshot.profile.timezone
    seen, slots = _observe(engine, user, zone), engine.policies.of(user.tenant).slots
    with engine.users.read(user) as snapshot:
        new, ended, moved = _differences(snapshot, seen)
    if not (new or ended or moved):
        return
    encodings = dict(zip(new, try_encoding(engine, [seen[digest].text for digest in new]) if new else (), strict=True))
    slot = slots.get(SLOT, Slot())
    with engine.users.change(user, Cause("system", "habits")) as change:
        if not switches(change.snapshot).inference:
            return
        new, ended, moved = _differences(change.snapshot, seen)
        for habit in ended:
            delete(change, change.snapshot.facts[habit.fact_id], slots, "retired")
            change.remove(habit, "retired")
        for fact, confidence in moved:
            expires_at = change.now + timedelta(days=slot.retention_days)
            change.put(replace(fact, confidence=confidence, expires_at=expires_at), "observed", announce=False)
        for digest in new:
            _write(change, digest, seen[digest], encodings.get(digest), slot)


def _observe(engine: Engine, user: User, zone: str) -> dict[str, _Seen]:
    now = engine.clock()
    # Events that came before the person's zone was known were filed under UTC.
    events = [replace(e, zone=zone) if e.zone == "UTC" else e for e in read_events(engine, user, now - LOOKBACK)]
    if not (events := [event for event in events if event.at <= now]):
        return {}
    home = home_of(events).zone
    return {
        intent_digest(engine, user.tenant, intent): _Seen(
            *describe(intent, found, home), min(p.confidence for p in found), min(p.since for p in found)
        )
        for intent, found in sorted(find_patterns(events, now).items())[:MAX_HABITS]
    }


def _differences(snapshot: Snapshot, seen: dict[str, _Seen]) -> tuple[list[str], list[Habit], list[tuple[Fact, float]]]:
    """What to write, to retire and to reweigh. What the person deleted, corrected or confirmed is left to them."""
    new, ended, moved = dict(seen), [], []
    for habit in snapshot.of(Habit).values():
        fact, now_seen = snapshot.facts.get(habit.fact_id), seen.get(habit.digest)
        is_ours = fact and (fact.status == "archived" or not (fact.earlier or CONFIRMED in fact.details))
        if fact and is_ours and (now_seen is None or now_seen.text != fact.value or fact.status == "archived"):
            ended.append(habit)
            continue
        new.pop(habit.digest, None)
        if fact and is_ours and now_seen and now_seen.confidence != fact.confidence:
            moved.append((fact, now_seen.confidence))
    return list(new), ended, moved


def _write(change: Change, digest: str, seen: _Seen, encoding: Encoding | None, slot: Slot) -> None:
    now, domain = change.now, stricter(domain_of(encoding), slot.domain)
    cause = replace(change.cause, confidence=seen.confidence)
    said = Statement(id=new_id(), text=seen.text, said_at=now, stored_at=now, note=False, source="inferred")
    change.put(encoded(replace(said, details={"recurs": seen.recurs}), encoding, domain), "created", cause)
    fact = Fact(
        id=new_id(),
        slot=SLOT,
        value=seen.text,
        evidence=(Evidence(said.id, 0, len(seen.text), now),),
        confidence=seen.confidence,
        source="inferred",
        domain=domain,
        valid_from=seen.since,
        stored_at=now,
        expires_at=now + timedelta(days=slot.retention_days),
    )
    change.put(fact, "created", cause.about(said.id))
    change.put(Habit(id=new_id(), digest=digest, fact_id=fact.id), "created", cause)
