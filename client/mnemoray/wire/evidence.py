"""What the installation signs, and the check of its audit chain."""

import json
from typing import Any, Literal

from pydantic import Field

from mnemoray.wire.fields import MAX_ITEMS, Request, Response


class SigningKey(Response):
    algorithm: Literal["Ed25519"] = "Ed25519"
    public_key: str
    """Base64."""


class Signed(SigningKey):
    """Check it against a public key that you got beforehand, not only against the one that it carries."""

    statement: dict[str, Any]
    signature: str
    """Base64, over `canonical(statement)`."""


def canonical(statement: dict[str, Any]) -> bytes:
    """JSON in UTF-8, with sorted keys and no spaces."""
    return json.dumps(statement, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


class VerifyAudit(Request):
    checkpoints: list[Signed] = Field([], max_length=MAX_ITEMS)
    """Checkpoints that were kept outside. They expose a log that was cut short or rolled back as a whole."""


class Fault(Response):
    kind: Literal["altered", "removed", "missing", "inserted"]
    link: int | None = None
    """The place in the chain, if it has one."""
    detail: str


class Verification(Response):
    intact: bool = True
    links: int = 0
    entries: int = 0
    """Those that were read and matched their link, archived or not."""
    erased_entries: int = 0
    checkpoints: int = 0
    faults: list[Fault] = Field(default_factory=list)
    """The first 100."""
