"""Compares every user's entities with the business system's by hash, and repairs them if too many differ."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import httpx
from sqlalchemy import select

from memory.batches import batched
from memory.change import Cause
from memory.engine import Engine
from memory.entities.records import StoredEntity
from memory.entities.store import draft, merged, remove, save
from memory.entities.sync.mapping import Upstream
from memory.entities.sync.upstream import Listed, ask
from memory.entities.views import Shelf
from memory.errors import ErasingError
from memory.stores.rows import User
from memory.stores.schema import users
from mnemoray.wire.entities import NewEntity

REPAIR_ABOVE = 0.0001
USERS_AT_ONCE = 50

Name = tuple[str, str]


@dataclass
class Tally:
    checked: int = 0
    mismatched: int = 0
    repaired: int = 0
    unanswered: int = 0


@dataclass(frozen=True)
class _Compared:
    user: User
    ours: dict[Name, str]
    theirs: dict[Name, Listed] | None

    def differing(self) -> list[Name]:
        if self.theirs is None:
            return []
        theirs = {name: listed.hash() for name, listed in self.theirs.items()}
        return [name for name in self.ours | theirs if self.ours.get(name) != theirs.get(name)]


def reconcile(engine: Engine, tenant: str, upstream: Upstream, tally: Tally, progress: Callable[[], object]) -> None:
    """Counts into `tally` as it goes, so that a run which fails still reports what it did."""
    live = select(users.c.ref, users.c.epoch).where(users.c.tenant == tenant, users.c.ended_at.is_(None))
    astray = []
    with httpx.Client() as http:

        def compare(epochs: Iterable[str], *, states: bool) -> Iterator[_Compared]:
            for some in batched(epochs, USERS_AT_ONCE):
                held = {user_id: (user, ours) for user_id, user, ours in _hashes(engine, some, upstream)}
                answer = ask(http, upstream, list(held), states=states) if held else {}
                yield from (_Compared(user, ours, answer.get(user_id)) for user_id, (user, ours) in held.items())
                progress()

        for one in compare((row.epoch for row in engine.database.paged(live, users.c.ref)), states=False):
            if one.theirs is None:
                tally.unanswered += 1
                continue
            tally.checked += len(one.ours.keys() | one.theirs.keys())
            tally.mismatched += len(differing := one.differing())
            astray += [one.user.epoch] if differing else []
        if tally.mismatched > REPAIR_ABOVE * tally.checked:
            for one in compare(astray, states=True):
                with suppress(ErasingError):
                    tally.repaired += _repair(engine, one)


def _hashes(engine: Engine, epochs: Iterable[str], upstream: Upstream) -> list[tuple[str, User, dict[Name, str]]]:
    found = []
    for user in filter(None, map(engine.users.at_epoch, epochs)):
        with engine.users.read(user) as snapshot:
            entities = snapshot.of(StoredEntity).values()
            ours = {
                (entity.type, entity.key): entity.state_hash for entity in entities if entity.type in upstream.types
            }
            found.append((snapshot.profile.user_id, user, ours))
    return found


def _repair(engine: Engine, one: _Compared) -> int:
    types, repaired = engine.policies.of(one.user.tenant).entity_types, 0
    wanted: dict[Name, tuple[NewEntity, StoredEntity] | None] = dict.fromkeys(one.differing())
    for name in wanted.keys() & (theirs := one.theirs or {}):
        new = NewEntity(type=name[0], id=name[1], aliases=theirs[name].aliases, state=theirs[name].state or {})
        wanted[name] = new, draft(new, types, engine.clock())
    if not wanted:
        return 0
    with engine.users.change(one.user, Cause("system", "reconciliation")) as change:
        for name, replacement in wanted.items():
            old = change.snapshot.view(Shelf).get(*name)
            if (old.state_hash if old else None) != one.ours.get(name):
                continue  # It changed while the endpoint was asked, so the answer may be the older of the two.
            if replacement:
                save(engine, one.user, change, [merged(old, *replacement)])
            elif old:
                remove(change, old)
            repaired += 1
    return repaired
