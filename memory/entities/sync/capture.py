"""Takes change events in. However they are repeated or reordered, each row ends as its last event left it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select

from memory.access.caller import Caller
from memory.batches import batched
from memory.change import Cause
from memory.engine import Engine
from memory.entities.configuration import mapping_of
from memory.entities.sync.applying import Applier, Wanted, read_wanted
from memory.entities.sync.debezium import Event, Position, read_events
from memory.entities.sync.rows import OvertakenError, Row, read_rows, rows_of_table, write_row
from memory.erasure.schema import erasures
from memory.errors import ConflictError, InvalidError, UnavailableError
from memory.stores.rows import User
from memory.writing.forms import try_encoding
from mnemoray.wire.sync import Captured, CapturedEvent

_TRIES = 8
_TRUNCATED_AT_ONCE = 500


@dataclass
class _Step:
    digest: str
    source: str
    position: Position
    wanted: Wanted = field(default_factory=Wanted)
    is_applied: bool = False
    is_erased: bool = False


def capture(engine: Engine, caller: Caller, body: Any) -> Captured:
    """Every event is read before any is applied. Each user's then commit together, so resend a request that failed."""
    caller.require("write")
    caller.require_every_domain("A change event")
    caller.require_every_user("A change event")
    mapping, policy = mapping_of(engine, caller.tenant), engine.policies.of(caller.tenant)
    if not mapping.tables:
        raise ConflictError(
            "No table is mapped. Upload a mapping with PUT /v1/cdc-mapping, then send the events again."
        )
    read: list[_Step | str] = []
    for index, event in enumerate(read_events(body, mapping)):
        if isinstance(event, Event):
            source = engine.keyring.root.digest("captured table", caller.tenant, event.table)
            try:
                wanted = read_wanted(event, mapping.tables[event.table], policy, engine.clock())
                digest = engine.keyring.root.digest(source, event.key) if event.key else source
            except (InvalidError, UnicodeError) as error:
                cause = error if isinstance(error, InvalidError) else "its key is not valid Unicode."
                raise InvalidError(f"events.{index}: {cause}") from None
        read.append(event if isinstance(event, str) else _Step(digest, source, event.position, wanted))
    steps = [step for step in read if isinstance(step, _Step)]
    _disown_erased(engine, caller, steps)
    _settle(engine, caller, steps)
    for step in steps:
        if step.position.op == "t":
            _truncate(engine, caller, step)
    return Captured(events=list(map(_outcome, read)))


def _disown_erased(engine: Engine, caller: Caller, steps: Sequence[_Step]) -> None:
    """Neither a replay nor a new snapshot undoes an erasure. Only what happened after it is news."""
    user_ids = {engine.users.ref(caller.tenant, user_id): user_id for s in steps if (user_id := s.wanted.user_id)}
    latest = select(erasures.c.subject, func.max(erasures.c.requested_at)).group_by(erasures.c.subject)
    erased_at = {user_ids[ref]: at for ref, at in engine.database.rows(latest.where(erasures.c.subject.in_(user_ids)))}
    returned = {user_id for user_id in erased_at if engine.users.find(caller, user_id)}
    for step in steps:
        if (user_id := step.wanted.user_id) in erased_at:
            is_dated = step.position.op != "r" and step.position.at_ms
            if not (step.position.time(engine.clock()) > erased_at[user_id] if is_dated else user_id in returned):
                step.wanted, step.is_erased = Wanted(), True


def _truncate(engine: Engine, caller: Caller, step: _Step) -> None:
    """Its position, kept under the table's own digest, also bars late events for rows that were never seen."""
    older = (
        r for r in rows_of_table(engine, step.source) if r.owner and r.position and step.position.follows(r.position)
    )
    for rows in batched(older, _TRUNCATED_AT_ONCE):
        _settle(engine, caller, [_Step(row.digest, row.source, step.position) for row in rows])


def _settle(engine: Engine, caller: Caller, steps: Sequence[_Step]) -> None:
    for _ in range(_TRIES):
        with suppress(OvertakenError):
            return _attempt(engine, caller, steps)
    raise UnavailableError("Other requests keep changing the same rows. Send the events again.")


def _attempt(engine: Engine, caller: Caller, steps: Sequence[_Step]) -> None:
    rows = read_rows(engine, {digest for step in steps for digest in (step.digest, step.source)})
    fresh: dict[str, list[_Step]] = defaultdict(list)
    for step in steps:
        row = rows.setdefault(step.digest, Row(step.digest, step.source))
        last = fresh[step.digest][-1].position if step.digest in fresh else row.position
        truncated = rows[step.source].position if step.source in rows and step.position.op != "t" else None
        if all(step.position.follows(earlier) for earlier in (last, truncated) if earlier):
            fresh[step.digest].append(step)
    by_user: dict[str | None, list[_Step]] = defaultdict(list)
    for own in fresh.values():
        # A row that changed hands within the request goes straight to its last owner.
        by_user[own[-1].wanted.user_id] += [step for step in own if step.wanted.user_id == own[-1].wanted.user_id]
    users = {user_id: engine.users.ensure(caller, user_id) for user_id in by_user if user_id is not None}
    leaving: dict[str, list[_Step]] = defaultdict(list)
    for digest, own in fresh.items():
        heir = users.get(own[-1].wanted.user_id or "")
        if (owner := rows[digest].owner) and not (heir and heir.epoch == owner):
            leaving[owner].append(own[-1])
    for owner, own in leaving.items():
        if user := engine.users.at_epoch(owner):
            _apply(engine, caller, user, own, rows, leaves=True)
    for user_id, user in users.items():
        _apply(engine, caller, user, by_user[user_id], rows, leaves=False)
    if unowned := by_user.get(None):
        with engine.database.transaction() as connection:
            for step in unowned:
                rows[step.digest] = write_row(connection, rows[step.digest], step.position)
    for own in fresh.values():
        for step in own:
            step.is_applied = True


def _apply(
    engine: Engine, caller: Caller, user: User, steps: Sequence[_Step], rows: dict[str, Row], *, leaves: bool
) -> None:
    """A row that leaves keeps its old position until its new owner has it, so a crash between the two loses nothing."""
    forms = ((step, slot, form) for step in steps if not leaves for slot, form in step.wanted.forms.items())
    texts = list(
        {f.masked.text for s, slot, f in forms if rows[s.digest].held(user).slots.get(slot) != f.operation.value}
    )
    encodings = dict(zip(texts, try_encoding(engine, texts) if texts else (), strict=True))
    with engine.users.change(user, Cause("system", "change data capture")) as change:
        applier = Applier(engine, user, change, engine.policies.of(caller.tenant), encodings)
        for step in steps:
            row, wanted = rows[step.digest], Wanted() if leaves else step.wanted
            held = applier.apply(row, wanted, step.position.time(change.now))
            if leaves:
                position = row.position if step.wanted.user_id else step.position
                rows[step.digest] = write_row(change.connection, row, position)
            else:
                rows[step.digest] = write_row(change.connection, row, step.position, user, held)


def _outcome(step: _Step | str) -> CapturedEvent:
    if isinstance(step, str):
        return CapturedEvent(outcome="ignored", reasons=[step])
    if step.is_erased:
        return CapturedEvent(outcome="ignored", reasons=["user_erased"])
    if not step.is_applied:
        return CapturedEvent(outcome="stale")
    return CapturedEvent(outcome="applied" if step.wanted.user_id else "deleted", reasons=step.wanted.refusals)
