"""Behaviour against a declared preference does not end it. It is a temporary override, renewed by repeating it."""

from collections.abc import Mapping
from datetime import timedelta

from msgspec.structs import replace

from memory.change import Change
from memory.language.values import essence, words
from memory.policy.slots import Slot
from memory.records import Fact
from memory.writing.lookup import Claims

SLOT = "override"


def weigh_act(change: Change, act: Fact, slots: Mapping[str, Slot]) -> Fact | None:
    claims, done = change.snapshot.view(Claims), set(words(act.value))
    against = [
        declared
        for name, slot in slots.items()
        if slot.overridable
        for declared in claims.in_slot(act.subject, act.subject_id, name)
        if declared.status == "active" and declared.since <= act.since and set() < essence(declared.value) <= done
    ]
    until = act.since + timedelta(days=slots[SLOT].retention_days)
    if not against or until <= change.now:
        return None
    for known in claims.in_slot(act.subject, act.subject_id, SLOT):
        if known.status == "active" and known.valid_until and known.details.get("overrides") == against[0].id:
            until, tags = max(until, known.valid_until), tuple(dict.fromkeys(known.tags + act.tags))
            evidence = tuple(dict.fromkeys(known.evidence + act.evidence))
            return change.update(known, "confirmed", evidence=evidence, tags=tags, valid_until=until, expires_at=until)
    details = act.details | {"overrides": against[0].id}
    return change.put(replace(act, slot=SLOT, valid_until=until, expires_at=until, details=details), "created")
