"""API keys and tenants."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from mnemoray.wire.fields import Id, Ids, Request, Response, example

Scope = Literal["read", "write", "reveal", "review", "train", "admin"]


class CreateKey(Request):
    model_config = example(name="support agent", scopes=["read", "write"])

    name: Id = "unnamed"
    scopes: list[Scope] = Field(["read", "write"], min_length=1, max_length=6)
    domains: Ids | None = Field(None, min_length=1)
    """Confine the key to these domains."""
    user_id: Id | None = None
    """Confine the key to this user."""

    @model_validator(mode="after")
    def _wide_scopes_are_not_confined(self) -> Self:
        if {"admin", "train"} & set(self.scopes) and (self.domains or self.user_id):
            raise ValueError("cannot confine a key with `admin` or `train`; drop that scope or the confinement")
        return self


class Key(Response):
    id: str
    tenant: str
    name: str
    scopes: list[Scope]
    domains: list[str] | None = None
    one_user: bool = False
    created_at: datetime
    revoked_at: datetime | None = None


class NewKey(Key):
    key: str
    """The secret, shown this once."""


class Keys(Response):
    keys: list[Key]


class CreateTenant(Request):
    model_config = example(name="clinic")

    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")


class Tenants(Response):
    tenants: list[str]
