"""A person's tastes as one vector in the encoder's space, for ranking a catalogue."""

import numpy as np

from memory.access.caller import Caller
from memory.context.tiers import Standing
from memory.context.warm import place, warm
from memory.engine import Engine
from memory.records import Fact
from memory.snapshot import Snapshot
from memory.stores.rows import User
from mnemoray.wire.recall import Preferences


def preferences(engine: Engine, caller: Caller, user_id: str) -> Preferences:
    caller.require("read")
    user = engine.users.find(caller, user_id)
    return warm_preferences(engine, caller, user) if user else Preferences(likes=None, dislikes=None)


def warm_preferences(engine: Engine, caller: Caller, user: User) -> Preferences:
    def build() -> tuple[bytes, None]:
        with engine.users.read(user) as snapshot:
            means = {
                slot: _mean(snapshot, caller, snapshot.view(Standing).under(slot)) for slot in ("likes", "dislikes")
            }
        return Preferences(**means).model_dump_json().encode(), None

    return Preferences.model_validate_json(
        warm(engine, place(user, "preferences", sorted(caller.domains or ())), build)
    )


def _mean(snapshot: Snapshot, caller: Caller, facts: list[Fact]) -> list[float] | None:
    own = (snapshot.statement_of(fact).vectors for fact in facts if fact.subject == "user" and caller.sees(fact.domain))
    rows = [np.frombuffer(vectors.data, np.float16).reshape(-1, vectors.dim) for vectors in own if vectors]
    if not rows:
        return None
    mean = np.concatenate(rows).mean(axis=0, dtype=np.float64)
    return (mean / np.linalg.norm(mean)).round(3).tolist()
