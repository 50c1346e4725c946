"""What is stored of a person's choices and habits."""

from memory.records import Record


class Switches(Record, frozen=True, kw_only=True, tag="switches"):
    inference: bool = True
    training: bool = True


class Habit(Record, frozen=True, kw_only=True, tag="habit"):
    """It outlives its fact, so that a habit which the person deleted is not inferred again."""

    digest: str
    """A keyed hash of the intent."""
    fact_id: str
