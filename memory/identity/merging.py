"""On sign-in, a visitor's history becomes the user's, and the visitor ends, in one transaction."""

from msgspec.structs import replace
from sqlalchemy import select

from memory.access.caller import Caller, keeper
from memory.behaviour.events import read_events, store_events
from memory.behaviour.records import Habit
from memory.behaviour.switches import set_switches, switches
from memory.engine import Engine
from memory.erasure import ledger
from memory.erasure.erasing import begin_erasure
from memory.errors import InvalidError, NotFoundError, UnavailableError
from memory.identity.clusters import cohorts_in, enrol
from memory.identity.records import Merge, Traits
from memory.identity.replay import Replay
from memory.identity.schema import visitors
from memory.identity.things import carry_things
from memory.identity.tokens import NO_VISITOR, add_visitor, find_visitor, is_visitor, visitor_id
from memory.listing import present_all
from memory.records import new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.schema import users
from memory.stores.users import Transaction
from mnemoray.wire.erasures import Erasure
from mnemoray.wire.identity import Merged, SignIn

_REFERENCE = "merged on sign-in"


def sign_in(engine: Engine, caller: Caller, request: SignIn) -> Merged:
    """The token proves the visitor, and the key the user."""
    caller.require("write")
    caller.require_every_domain("A merge")
    anonymous = visitor_id(engine, caller.tenant, request.visitor_token)
    if (user := engine.users.find(caller, request.user_id)) and is_visitor(engine, user):
        raise InvalidError("user_id: is a visitor or a shared memory. Give the id of the person who signed in.")
    if visitor := find_visitor(engine, caller.tenant, request.visitor_token):
        user = engine.users.ensure(caller, request.user_id)
        if _merge(engine, caller, visitor, user):
            begin_erasure(engine, keeper(caller.tenant), anonymous)
    with engine.users.read(user and engine.users.at_epoch(user.epoch)) as snapshot:
        merge = next((merge for merge in snapshot.of(Merge).values() if merge.visitor_id == anonymous), None)
        if merge is None:
            raise NotFoundError(NO_VISITOR)
        memories = present_all(snapshot, caller, engine.clock(), map(snapshot.records.get, merge.memory_ids))
        cohorts = cohorts_in(snapshot)
    token = engine.keyring.root.digest("next token", request.visitor_token, request.user_id) if merge.shared else None
    if token:
        add_visitor(engine, caller, token, cohorts, merge.shared)
    return Merged(memories=memories if "read" in caller.scopes else [], events=merge.events, visitor_token=token)


def _merge(engine: Engine, caller: Caller, visitor: User, user: User) -> bool:
    """False if another request has ended the visitor first."""
    with engine.users.read(visitor) as held:
        source, revision = Snapshot(held.records.values()), held.revision
    slots = engine.policies.of(user.tenant).slots
    with engine.users.change(user, caller.cause("sign-in"), also=[visitor]) as change:
        row = change.connection.execute(select(users).filter_by(epoch=visitor.epoch).with_for_update()).first()
        if row is None or row.ended_at:
            return False
        if row.revision != revision:
            raise UnavailableError("The visitor was written to at the same moment. Retry the request.")
        replay = Replay(change, source, slots)
        replay.run()
        carry_things(engine, change, user, source, replay)
        _carry_choices(engine, change, source, user)
        merge = Merge(
            id=new_id(),
            visitor_id=source.profile.user_id,
            memory_ids=tuple(record.id for record in change.changed() if record.is_memory()),
            events=store_events(change.connection, user, read_events(engine, visitor), change.now, capped=False),
            shared=change.connection.scalar(select(visitors.c.shared).filter_by(owner=visitor.epoch)),
        )
        change.put(merge, "merged")
        change.announce("user.merged", visitor_id=merge.visitor_id)
        erasure = Erasure(
            id=new_id(),
            tenant=visitor.tenant,
            subject=visitor.ref,
            reference=_REFERENCE,
            requested_by=caller.key_id,
            requested_at=change.now,
        )
        ledger.start(engine, change.connection, erasure, visitor.epoch)
    return True


def _carry_choices(engine: Engine, change: Transaction, source: Snapshot, user: User) -> None:
    """A refusal made as a visitor still holds. The user's own zone and device come before the visitor's."""
    snapshot, theirs, ours = change.snapshot, switches(source), switches(change.snapshot)
    set_switches(
        engine, change, user, inference=theirs.inference and ours.inference, training=theirs.training and ours.training
    )
    known = {habit.digest for habit in snapshot.of(Habit).values()}
    for habit in source.of(Habit).values():
        if habit.fact_id not in source.records and habit.digest not in known:
            change.put(replace(habit, id=new_id(), order=0), "merged")
    if snapshot.profile.timezone == "UTC":
        change.set_timezone(source.profile.timezone)
    if not snapshot.of(Traits) and (cohorts := cohorts_in(source)):
        change.put(Traits(id=new_id(), cohorts=cohorts), "merged")
        enrol(engine, change.connection, user, cohorts, None)
