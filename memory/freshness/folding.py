"""Folds the replicas' batches of recall counts into one row for each user, and renews what was used.

Every user who was read comes through here, so many share each query and each transaction.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import BindParameter, Connection, bindparam, func, select

from memory.batches import batched
from memory.behaviour.bulk import each_sparing
from memory.engine import Engine
from memory.freshness.renewal import renew
from memory.freshness.schema import HEALTH_DUE, notices, recalls, slot_recalls
from memory.freshness.usage import WINDOW_DAYS, Use, seal_usage, summed
from memory.stores.database import AnyRow
from memory.stores.rows import User
from memory.stores.schema import users

USERS_AT_ONCE = 50
LONGEST_PAUSE_S, _ALL_PAUSES_S = 1.0, 200.0
"""A run is spread over most of its five minutes. In one burst it doubles the p95 of reads on the same cores."""
_WAITING = select(recalls.c.owner).distinct().filter_by(folded=False)
_EPOCHS: BindParameter[str] = bindparam("epochs", expanding=True)
_ROWS = select(recalls).where(recalls.c.owner.in_(_EPOCHS))
_ROW_IDS = _ROWS.with_only_columns(recalls.c.id)
_DELETE_ROW = recalls.delete().where(recalls.c.id == bindparam("key"))
_INSERT_ROW = recalls.insert().values(folded=True)
_LOOK_AGAIN = notices.delete().where(notices.c.owner.in_(_EPOCHS), notices.c.type == HEALTH_DUE)
# Whoever is being written to waits for the next run, so that this never waits while it holds the others.
_LOCK = (
    select(users.c.epoch)
    .where(users.c.epoch.in_(_EPOCHS), users.c.ended_at.is_(None))
    .with_for_update(skip_locked=True)
)

SlotDay = tuple[str, str, int]
"""A tenant, a slot and a day."""


@dataclass(frozen=True, slots=True)
class _Fold:
    epoch: str
    row_ids: set[int]
    sealed: bytes
    by_slot: Counter[SlotDay]


def apply_recalls(engine: Engine) -> None:
    each_sparing(_waiting(engine), partial(_fold_all, engine))
    with engine.database.transaction() as connection:
        connection.execute(slot_recalls.delete().where(slot_recalls.c.day <= engine.clock().toordinal() - WINDOW_DAYS))


def _waiting(engine: Engine) -> Iterator[list[str]]:
    """The more users wait, the shorter the pauses, so that a run keeps up."""
    ((count,),) = engine.database.rows(select(func.count()).select_from(_WAITING.subquery()))
    pause_s = min(LONGEST_PAUSE_S, _ALL_PAUSES_S * USERS_AT_ONCE / max(count, 1))
    epochs = (epoch for (epoch,) in engine.database.paged(_WAITING, recalls.c.owner))
    for number, batch in enumerate(batched(epochs, USERS_AT_ONCE)):
        time.sleep(pause_s if number else 0)
        yield batch


def _fold_all(engine: Engine, epochs: Sequence[str]) -> None:
    rows: dict[str, list[AnyRow]] = defaultdict(list)
    for row in engine.database.rows(_ROWS, {"epochs": epochs}):
        rows[row.owner].append(row)
    folds: list[_Fold] = []
    found = engine.users.at_epochs(list(rows))  # After the counts, so that each revision covers all that was counted.
    try:
        each_sparing(found, lambda user: folds.append(_fold(engine, user, rows[user.epoch])))
    finally:
        if folds:
            _store(engine, folds)


def _fold(engine: Engine, user: User, rows: Sequence[AnyRow]) -> _Fold:
    now, by_slot = engine.clock(), Counter[SlotDay]()
    with engine.users.read(user) as snapshot:
        usage = {key: Use(u.last, u.recent(now)) for key, u in summed(user, rows).items() if key in snapshot.records}
        for memory_id, use in summed(user, (row for row in rows if not row.folded)).items():
            if fact := snapshot.facts.get(memory_id):
                by_slot.update({(user.tenant, fact.slot, day): count for day, count in use.by_day.items()})
    renew(engine, user, usage)
    return _Fold(user.epoch, {row.id for row in rows}, seal_usage(user, usage), by_slot)


def _store(engine: Engine, folds: Sequence[_Fold]) -> None:
    with engine.database.transaction() as connection:
        held = connection.scalars(_LOCK, {"epochs": [fold.epoch for fold in folds]}).all()
        there = set(connection.scalars(_ROW_IDS, {"epochs": held}))  # Another Keeper may have folded some first.
        if folds := [fold for fold in folds if fold.row_ids <= there]:
            connection.execute(_DELETE_ROW, [{"key": key} for fold in folds for key in fold.row_ids])
            connection.execute(_INSERT_ROW, [{"owner": fold.epoch, "sealed": fold.sealed} for fold in folds])
            _add_to_slots(connection, sum((fold.by_slot for fold in folds), Counter[SlotDay]()))
            connection.execute(_LOOK_AGAIN, {"epochs": [fold.epoch for fold in folds]})  # A stale one may be in use.


def _add_to_slots(connection: Connection, counts: Mapping[SlotDay, int]) -> None:
    for (tenant, slot, day), count in sorted(counts.items()):
        key = {"tenant": tenant, "slot": slot, "day": day}
        raised = slot_recalls.update().filter_by(**key).values(recalls=slot_recalls.c.recalls + count)
        if not connection.execute(raised).rowcount:
            connection.execute(slot_recalls.insert().values(**key, recalls=count))
