"""Which tables of the business system feed which entities and slots."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from memory.entities.types import Declared, Types, Word, validated
from memory.errors import InvalidError
from memory.policy.document import read_yaml
from memory.policy.slots import Slot
from mnemoray.wire.policy import PutBusinessEndpoint


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Columns = Annotated[tuple[Word, ...], BeforeValidator(_listed)]
Encoding = Annotated[str, Field(pattern=r"^(date|timestamp|micro_timestamp|nano_timestamp|json|decimal\(\d\d?\))$")]


class EntityMapping(Declared):
    type: Word
    id: Word | None = None
    """By default the key, with a colon between its columns."""
    aliases: Columns = ()
    state: Columns | None = None
    """By default every column."""


class TableMapping(Declared):
    key: Columns = Field(("id",), min_length=1)
    user: Word
    entity: EntityMapping | None = None
    slots: dict[Word, Word] = Field(default_factory=dict)
    """From a slot to its column."""
    columns: dict[Word, Encoding] = Field(default_factory=dict)
    """How columns are encoded, for events that come without their schema."""

    @model_validator(mode="after")
    def _feeds_something(self) -> Self:
        if not (self.entity or self.slots):
            raise ValueError("needs `entity` or `slots`")
        return self


class Upstream(PutBusinessEndpoint):
    types: Columns = Field(min_length=1)
    """The entity types that the endpoint lists in full."""


class CdcMapping(Declared):
    tables: dict[Word, TableMapping] = Field(default_factory=dict, max_length=200)
    reconcile: Upstream | None = None

    def table(self, source: Mapping[str, Any]) -> str | None:
        """The fullest of `db.schema.table`, `schema.table`, `db.table` and `table` that is mapped."""
        forms = (("db", "schema", "table"), ("schema", "table"), ("db", "table"), ("table",))
        names = (".".join(str(source.get(part)) for part in form) for form in forms)
        return next((name for name in names if name in self.tables), None)

    def check(self, types: Types, slots: Mapping[str, Slot]) -> None:
        named = [table.entity.type for table in self.tables.values() if table.entity]
        if unknown := {*named, *(self.reconcile.types if self.reconcile else ())} - types.keys():
            raise InvalidError(
                f"The CDC mapping names {min(unknown)!r}, which is not an entity type. Declare it first."
            )
        if unknown := {slot for table in self.tables.values() for slot in table.slots} - slots.keys():
            raise InvalidError(f"The CDC mapping names {min(unknown)!r}, which is not a slot. Upload the slot first.")


def parse_mapping(document: str) -> CdcMapping:
    return validated(CdcMapping, read_yaml(document) or {}, "The CDC mapping")
