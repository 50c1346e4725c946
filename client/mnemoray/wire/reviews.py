"""The review queue."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mnemoray.wire.fields import MAX_ITEMS, Id, Request, Response, Value, example
from mnemoray.wire.memories import Memory

Decision = Literal["approve", "correct", "reject"]


class ListReviews(Request):
    user_id: Id | None = None
    limit: int = Field(50, ge=1, le=MAX_ITEMS)
    cursor: str | None = Field(None, pattern=r"^[0-9a-f]{32}$")


class Review(Response):
    id: str
    """The id of the fact that waits."""
    user_id: str
    reason: str
    previous: str | None = None
    memory: Memory


class Reviews(Response):
    reviews: list[Review]
    next_cursor: str | None = None


class Decide(Request):
    model_config = example(decision="correct", slot="hometown")

    decision: Decision
    slot: Id | None = None
    value: Value | None = None
    """Words that stand in the statement, or one of the slot's choices."""
    subject: Id | None = None

    @model_validator(mode="after")
    def _only_corrections_have_fields(self) -> Self:
        if (self.decision == "correct") != bool(self.slot or self.value or self.subject):
            raise ValueError("`correct` needs `slot`, `value` or `subject`, and the other decisions take none")
        return self
