"""The people around a user."""

from typing import Self

from pydantic import Field, model_validator

from mnemoray.wire.fields import MAX_ITEMS, Id, Query, Request, Response, example
from mnemoray.wire.memories import Memory

MAX_STEPS = 3


class Person(Response):
    id: str
    """The `subject_id` of their facts, or `user`."""
    role: str
    """The `subject` of their facts."""
    name: str | None = None
    facts: list[Memory] = Field(default_factory=list)


class Relation(Response):
    id: str
    of: str
    role: str
    to: str


class People(Response):
    people: list[Person]
    relations: list[Relation] = Field(default_factory=list)
    """Those that were declared."""


class NewRelation(Request):
    """`to` is the `role` of `of`."""

    of: Id = "user"
    """`user`, or a known person's id, name or role."""
    role: Id
    to: Id
    """`user`, a known person's id or name, or a new person's name."""


class AddRelations(Request):
    model_config = example(user_id="ana", relations=[{"role": "daughter", "to": "Mia"}])

    user_id: Id
    relations: list[NewRelation] = Field(min_length=1, max_length=MAX_ITEMS)


class FindPeople(Request):
    model_config = example(user_id="ana", text="my daughter's school")

    user_id: Id
    text: Query | None = None
    path: list[Id] | None = Field(None, min_length=1, max_length=MAX_STEPS)
    """Roles, from the user outwards."""
    slot: Id | None = None
    """Give only these facts. By default, those that `text` asks for, or else all."""

    @model_validator(mode="after")
    def _asks_one_way(self) -> Self:
        if (self.text is None) == (self.path is None):
            raise ValueError("needs either `text` or `path`")
        return self
