"""The person's own switches."""

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.behaviour.records import Habit, Switches
from memory.engine import Engine
from memory.records import new_id
from memory.snapshot import Snapshot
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
    user, slots = engine.users.ensure(caller, request.user_id), engine.policies.of(caller.tenant).slots
    with engine.users.change(user, caller.cause("settings")) as change:
        snapshot, old = change.snapshot, switches(change.snapshot)
        change.set_timezone(request.timezone)
        new = replace(old, **request.model_dump(include={"inference", "training"}, exclude_none=True))
        if new != old:
            change.put(replace(new, id=old.id or new_id()), "updated")
        if not new.inference:
            for habit in [habit for habit in snapshot.of(Habit).values() if habit.fact_id in snapshot.records]:
                change.remove(habit)
            for fact in [fact for fact in snapshot.facts.values() if fact.source == "inferred"]:
                delete(change, fact, slots)
        return _settings(snapshot)


def _settings(snapshot: Snapshot) -> UserSettings:
    held = switches(snapshot)
    return UserSettings(inference=held.inference, training=held.training, timezone=snapshot.profile.timezone)
