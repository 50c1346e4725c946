"""Who may train, and who may be learned from."""

from memory.access.caller import Caller
from memory.behaviour.switches import switches
from memory.engine import Engine
from memory.errors import ForbiddenError
from memory.stores.rows import User


def require_trainer(caller: Caller) -> None:
    """A model learns from, and serves, a whole tenant."""
    caller.require("train")
    if caller.user_ref is not None or caller.domains is not None:
        raise ForbiddenError("Training needs a key that is not confined to one user or to some domains.")


def consenting(engine: Engine, epoch: str) -> User | None:
    """None for a person who is erased, or has switched training off."""
    user = engine.users.at_epoch(epoch)
    with engine.users.read(user) as snapshot:
        return user if switches(snapshot).training else None
