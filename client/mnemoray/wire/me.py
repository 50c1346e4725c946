"""What a key may do."""

from mnemoray.wire.fields import Response
from mnemoray.wire.keys import Scope


class SlotShape(Response):
    several: bool
    choices: list[str]
    """Empty unless its values are a closed set."""


class Me(Response):
    tenant: str
    key_id: str | None
    scopes: list[Scope]
    domains: list[str] | None
    """Null unless the key is confined to some."""
    one_user: bool
    operator: bool
    """Whether it may make the calls that touch every tenant."""
    slots: dict[str, SlotShape]
    """The tenant's slots in the key's domains."""
