"""A slot on trial is served to a stable half of a tenant's users, and withheld from the rest."""

import secrets
from dataclasses import replace
from functools import lru_cache

from pydantic import TypeAdapter
from sqlalchemy import select

from memory.access.caller import Caller
from memory.behaviour.bulk import locked
from memory.engine import Engine
from memory.errors import InvalidError, NotFoundError
from memory.freshness.schema import outcomes
from mnemoray.wire.freshness import OutcomeCounted, ReportOutcome, Trial

_TRIALS = TypeAdapter(dict[str, Trial])


def trials_of(engine: Engine, tenant: str) -> dict[str, Trial]:
    """Each slot's latest."""
    return _parsed(engine.policies.document(tenant, "trials").document)


def trial_id(engine: Engine, tenant: str, trial: Trial) -> str:
    return engine.keyring.root.digest("trial", tenant, trial.slot, trial.started_at.isoformat())


def in_trials(engine: Engine, caller: Caller, user_id: str) -> Caller:
    """The caller, blind to the slots that are withheld from this user."""
    withheld = frozenset(slot for slot, served in _arms(engine, caller.tenant, user_id).items() if not served)
    return replace(caller, withheld=withheld) if withheld else caller


def start_trial(engine: Engine, caller: Caller, slot: str) -> Trial:
    caller.require("admin")
    if (fields := engine.policies.of(caller.tenant).slots.get(slot)) is None:
        raise NotFoundError("No slot has this name. Add it with PUT /v1/slots.")
    if fields.critical or fields.confirm or fields.domain == "health":
        raise InvalidError("A person's safety may rest on this slot, so it is never withheld.")
    trial = trials_of(engine, caller.tenant).get(slot)
    if trial and not trial.ended_at:
        return trial
    return _store(engine, caller, Trial(slot=slot, started_at=engine.clock()))


def end_trial(engine: Engine, caller: Caller, slot: str) -> Trial:
    """The slot is served to everyone again, and the result stays in the report."""
    caller.require("admin")
    if (trial := trials_of(engine, caller.tenant).get(slot)) is None:
        raise NotFoundError("This slot has had no trial.")
    return trial if trial.ended_at else _store(engine, caller, trial.model_copy(update={"ended_at": engine.clock()}))


def report_outcome(
    engine: Engine, caller: Caller, request: ReportOutcome, idempotency_key: str | None = None
) -> OutcomeCounted:
    """It counts in every running trial."""
    caller.require("write")
    user, trials = engine.users.ensure(caller, request.user_id), trials_of(engine, caller.tenant)
    arms, task = _arms(engine, caller.tenant, request.user_id), request.id or idempotency_key or secrets.token_hex(16)
    with locked(engine, user) as connection:
        for slot in arms.keys() & trials.keys():
            trial = trial_id(engine, caller.tenant, trials[slot])
            key = {"owner": user.epoch, "digest": user.sealer.digest("outcome", trial, task)}
            if not connection.scalar(select(outcomes.c.trial).filter_by(**key)):
                row = {"trial": trial, "served": arms[slot], "success": int(request.success)}
                connection.execute(outcomes.insert().values(key | row))
    return OutcomeCounted(served=arms)


def _arms(engine: Engine, tenant: str, user_id: str) -> dict[str, bool]:
    """Each slot splits the users in its own way. One that has since been made critical is served to all."""
    running = [slot for slot, trial in trials_of(engine, tenant).items() if not trial.ended_at]
    slots = engine.policies.of(tenant).slots if running else {}
    return {
        slot: engine.keyring.root.digest("arm", tenant, slot, user_id) < "8"
        for slot in running
        if slot in slots and not (slots[slot].critical or slots[slot].confirm)
    }


def _store(engine: Engine, caller: Caller, trial: Trial) -> Trial:
    trials = trials_of(engine, caller.tenant) | {trial.slot: trial}
    engine.policies.store(caller, "trials", _TRIALS.dump_json(trials).decode())
    return trial


@lru_cache(1024)
def _parsed(document: str) -> dict[str, Trial]:
    return _TRIALS.validate_json(document or "{}")
