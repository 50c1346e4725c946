"""Every layer of one person, and the time that each step of loading it took. It changes and renews nothing."""

import heapq
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain, islice

from sqlalchemy import select

from memory.access.caller import Caller
from memory.context.context import standing_context
from memory.engine import Engine
from memory.entities.records import Anchor, StoredEntity
from memory.entities.store import present_entity
from memory.erasure.erasing import list_erasures
from memory.errors import ForeignSessionError, NotFoundError, UnavailableError
from memory.freshness.trials import in_trials
from memory.listing import Listed, present_all, shown
from memory.session.reading import get_session
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.schema import audit
from mnemoray.wire.erasures import ListErasures
from mnemoray.wire.operations import AuditLine, Inspect, Inspection, Step
from mnemoray.wire.recall import Context, GetContext

_SESSIONS_TRIED = 5


def inspect_user(engine: Engine, caller: Caller, request: Inspect) -> Inspection:
    caller.require("admin")
    caller.require("read")
    caller.require_every_domain("An inspection")
    found = Inspection(user_id=request.user_id)

    @contextmanager
    def step(name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        except UnavailableError:
            found.degraded.append(name)
        found.steps.append(Step(name=name, ms=round((time.perf_counter() - started) * 1000, 2)))

    user, session_ids = None, [request.session_id] if request.session_id else []
    with step("revision check"):
        user = engine.users.find(caller, request.user_id)
    with step("erasures"):
        found.erasures = list_erasures(engine, caller, ListErasures(user_id=request.user_id)).erasures
    if user is None:
        return found
    found.revision = user.revision
    with step("snapshot"), engine.users.read(user) as snapshot:
        found.sealed_bytes = snapshot.sealed_bytes
    with step("memories and entities"), engine.users.read(user) as snapshot:
        _fill(found, snapshot, caller, engine.clock(), request.limit)
        session_ids += _latest_sessions(snapshot)
    with step("sessions"):
        for session_id in dict.fromkeys(session_ids):
            with suppress(NotFoundError, ForeignSessionError):
                found.sessions.append(get_session(engine, caller, request.user_id, session_id))
    with step("audit"):
        found.audit = _latest_entries(engine, user, request.limit)
    with step("context"):
        served = in_trials(engine, caller, request.user_id)
        context = Context.model_validate_json(
            standing_context(engine, served, user, GetContext(user_id=request.user_id))
        )
        found.prompt, found.withheld = context.prompt, sorted(served.withheld)
        found.degraded += context.degraded
    return found


def _fill(found: Inspection, snapshot: Snapshot, caller: Caller, now: datetime, limit: int) -> None:
    listed: Iterator[Listed] = chain(
        snapshot.statements.values(), snapshot.facts.values(), snapshot.of(Anchor).values()
    )
    memories, entities = [record for record in listed if shown(record, caller, now)], snapshot.of(StoredEntity).values()
    found.memory_counts = dict(Counter(record.status for record in memories))
    found.memories = present_all(snapshot, caller, now, heapq.nlargest(limit, memories, lambda record: record.order))
    found.entity_count = len(entities)
    latest = heapq.nlargest(limit, entities, lambda entity: entity.updated_at)
    found.entities = [present_entity(snapshot, entity) for entity in latest]
    tasks = filter(None, (record.task() for record in snapshot.records.values()))
    found.waiting = dict(Counter(name for name, due_at in tasks if due_at <= now))


def _latest_sessions(snapshot: Snapshot) -> Iterator[str]:
    """Sessions are not listed anywhere, but a statement names the one that it was said in."""
    latest = heapq.nlargest(100, snapshot.statements.values(), lambda statement: statement.order)
    return islice(dict.fromkeys(statement.session for statement in latest if statement.session), _SESSIONS_TRIED)


def _latest_entries(engine: Engine, user: User, limit: int) -> list[AuditLine]:
    query = select(*audit.c["revision", "record_id", "action", "at"]).filter_by(owner=user.epoch)
    rows = engine.database.rows(query.order_by(audit.c.revision.desc(), audit.c.id.desc()).limit(limit))
    return [AuditLine(**row._asdict()) for row in rows]
