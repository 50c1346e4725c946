"""Who may be learned from."""

from memory.behaviour.switches import switches
from memory.engine import Engine
from memory.stores.rows import User


def consenting(engine: Engine, epoch: str) -> User | None:
    """None for a person who is erased, or has switched training off."""
    user = engine.users.at_epoch(epoch)
    with engine.users.read(user) as snapshot:
        return user if switches(snapshot).training else None
