"""The person's own switches."""

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.behaviour.records import Habit, Switches
from memory.engine import Engine
from memory.freshness.records import Suggestion
from memory.freshness.schema import recent_requests
from memory.prediction.records import Expectation
from memory.records import new_id
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.writing.forgetting import delete
from mnemoray.wire.behaviour import EditUserSettings, UserSettings

_DEFAULT = Switches(id="")


def switches(snapshot: Snapshot) -> Switches:
    return next(iter(snapshot.of(Switches).values()), _DEFAULT)


def get_settings(engine: Engine, caller: Caller, user_id: str) -> UserSettings:
    caller.require("read")
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        return _settings(snapshot)


def edit_settings(engine: Engine, caller: Caller, request: EditUserSettings) -> UserSettings:
    caller.require("write")
    if (request.inference, request.training) != (None, None):
        caller.require_every_domain("A switch")
    user = engine.users.ensure(caller, request.user_id)
    with engine.users.change(user, caller.cause("settings")) as change:
        change.set_timezone(request.timezone)
        set_switches(engine, change, user, **request.model_dump(include={"inference", "training"}, exclude_none=True))
        return _settings(change.snapshot)


def set_switches(engine: Engine, change: Transaction, user: User, **chosen: bool) -> None:
    snapshot, old = change.snapshot, switches(change.snapshot)
    if (new := replace(old, **chosen)) != old:
        change.put(replace(new, id=old.id or new_id()), "updated")
    if old.inference and not new.inference:
        # A habit whose fact is gone stays, because it bars what the person deleted.
        habits = [habit for habit in snapshot.of(Habit).values() if habit.fact_id in snapshot.records]
        for record in [*habits, *snapshot.of(Suggestion).values(), *snapshot.of(Expectation).values()]:
            change.remove(record)
        for fact in [fact for fact in snapshot.facts.values() if fact.source == "inferred"]:
            delete(change, fact, engine.policies.of(user.tenant).slots)
        change.connection.execute(recent_requests.delete().filter_by(owner=user.epoch))


def _settings(snapshot: Snapshot) -> UserSettings:
    held = switches(snapshot)
    return UserSettings(inference=held.inference, training=held.training, timezone=snapshot.profile.timezone)
