"""Raises one `suggestion.intent` shortly before a routine is due, and has the person's context ready for it."""

from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import select

from memory.access.caller import Caller, keeper
from memory.behaviour.bulk import each_of, locked
from memory.behaviour.switches import switches
from memory.change import Cause
from memory.context.context import standing_context
from memory.context.preferences import warm_preferences
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.prediction.activity import require_reader, zoned_events
from memory.prediction.records import Expectation
from memory.prediction.routines import Routine, coming_routines
from memory.prediction.schema import routine_checks
from memory.prediction.watching import RECENT
from memory.records import new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from mnemoray.wire.prediction import IntentSuggestion, IntentSuggestions
from mnemoray.wire.recall import GetContext

LEAD = timedelta(minutes=5)
SAME_WITHIN = timedelta(hours=1)
MAX_HELD = 10
MAX_EVENTS = 2000
_CHECKED_AT_ONCE = 2000


def raise_suggestions(engine: Engine) -> None:
    due = select(routine_checks.c.owner).where(routine_checks.c.due_at <= engine.clock())
    rows = engine.database.rows(due.order_by(routine_checks.c.due_at).limit(_CHECKED_AT_ONCE))
    each_of(engine, [row.owner for row in rows], _check)


def list_suggestions(engine: Engine, caller: Caller, user_id: str) -> IntentSuggestions:
    """It warms this replica's context too, which without Redis the Keeper cannot reach."""
    require_reader(caller)
    user = engine.users.find(caller, user_id)
    with engine.users.read(user) as snapshot:
        held = sorted(snapshot.of(Expectation).values(), key=lambda one: (one.expected_at, one.intent))
    if user and held:
        _warm(engine, caller, user)
    return IntentSuggestions(suggestions=[IntentSuggestion.model_validate(one, from_attributes=True) for one in held])


def _check(engine: Engine, user: User) -> None:
    """Raises what is due, and sets the time of the next look."""
    if (check := engine.database.row(select(routine_checks.c.due_at).filter_by(owner=user.epoch))) is None:
        return
    now = engine.clock()
    with engine.users.read(user) as snapshot:
        allowed = switches(snapshot).inference
    # A device's clock may run a little ahead.
    events = zoned_events(engine, user, now + LEAD, MAX_EVENTS, since=now - RECENT) if allowed else []
    routines = coming_routines(events, now)
    if soon := [routine for routine in routines if routine.expected_at - LEAD <= now]:
        _raise(engine, user, soon)
    later: datetime | None = min((r.expected_at - LEAD for r in routines[len(soon) :]), default=None)
    write = routine_checks.update().values(due_at=later) if later else routine_checks.delete()
    with locked(engine, user) as connection:  # An event that came meanwhile has moved `due_at`, and gets its own look.
        connection.execute(write.filter_by(owner=user.epoch, due_at=check.due_at))


def _raise(engine: Engine, user: User, routines: list[Routine]) -> None:
    with engine.users.read(user) as snapshot:
        if not any(_is_wanted(snapshot, routine) for routine in routines):
            return
    with engine.users.change(user, Cause("auto", "routine")) as change:
        for routine in routines:
            if _is_wanted(change.snapshot, routine):
                raised = change.put(Expectation(id=new_id(), suggested_at=change.now, **routine._asdict()), "created")
                change.announce(
                    "suggestion.intent", suggestion_id=raised.id, expected_at=routine.expected_at.isoformat()
                )
    if engine.settings.redis_url and (revised := engine.users.at_epoch(user.epoch)):
        _warm(engine, keeper(user.tenant), revised)


def _is_wanted(snapshot: Snapshot, routine: Routine) -> bool:
    held = snapshot.of(Expectation).values()
    is_raised = any(
        e.intent == routine.intent and abs(e.expected_at - routine.expected_at) <= SAME_WITHIN for e in held
    )
    return switches(snapshot).inference and len(held) < MAX_HELD and not is_raised


def _warm(engine: Engine, caller: Caller, user: User) -> None:
    with suppress(UnavailableError):
        standing_context(engine, caller, user, GetContext.model_construct(user_id=""))
        warm_preferences(engine, caller, user)
