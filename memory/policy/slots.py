"""The slots that facts can fill."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import re2
import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from memory.errors import InvalidError
from memory.language.values import contains, words
from memory.policy.document import read_yaml

NAME = r"^[a-z][a-z0-9_]{0,63}$"
MAX_SLOTS = 200
_QUIET = re2.Options()
_QUIET.log_errors = False


class Slot(BaseModel):
    """slots.yaml explains each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    description: str = Field("", max_length=300)
    several: bool = False
    owner: Literal["anyone", "sync"] = "anyone"
    choices: dict[str, list[str]] = Field(default_factory=dict)
    pattern: str | None = None
    exclusive: list[str] = Field(default_factory=list)
    opposite: str | None = None
    excludes: dict[str, list[str]] = Field(default_factory=dict)
    overridable: bool = False
    domain: str = Field("general", pattern=NAME)
    retention_days: int = Field(730, ge=1, le=36_500)
    critical: bool = False
    confirm: bool = False
    business: bool = False
    keys: list[str] = Field(default_factory=list)

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re2.compile(pattern or "", _QUIET)
        except re2.error:
            raise ValueError("is not an RE2 pattern") from None
        return pattern

    def accept(self, value: str) -> str | None:
        """The value as it is stored, or None if the slot's schema refuses it. The longest synonym decides."""
        if not self.choices:
            return value if not self.pattern or re2.search(self.pattern, value) else None
        said = words(value)
        meant = [
            (len(synonym), choice)
            for choice, synonyms in self.choices.items()
            for synonym in (choice, *synonyms)
            if contains(said, words(synonym))
        ]
        return max(meant)[1] if meant else None

    def is_exclusive(self, value: str) -> bool:
        """One character says too little to be looked for inside a value: 吃素 is 素, but 维生素 is no diet."""
        said = words(value)
        return any(
            said == kind or (len("".join(kind)) > 1 and contains(said, kind)) for kind in map(words, self.exclusive)
        )


Slots = Mapping[str, Slot]


@cache
def default_slot_fields() -> dict[str, dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name("slots.yaml").read_text("utf-8"))


@cache
def default_slots() -> dict[str, Slot]:
    return {name: Slot(**fields) for name, fields in default_slot_fields().items()}


def parse_slots(document: str) -> dict[str, Slot]:
    """The default slots, with a tenant's additions and changes."""
    changes = read_yaml(document) or {}
    if not isinstance(changes, dict) or len(changes) > MAX_SLOTS:
        raise InvalidError(f"Slots are a map of at most {MAX_SLOTS} names, each to its fields.")
    slots = dict(default_slots())
    for name, fields in changes.items():
        if not (isinstance(name, str) and re.fullmatch(NAME, name) and isinstance(fields, dict)):
            raise InvalidError(f"Slot {str(name)[:64]!r}: give it a lower_case name and a map of fields.")
        try:
            slots[name] = Slot.model_validate(default_slot_fields().get(name, {}) | fields)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InvalidError(f"Slot {name!r}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None
    for name, slot in slots.items():
        if slot.opposite and slot.opposite not in slots:
            raise InvalidError(f"Slot {name!r}: its opposite is not a slot.")
    return slots
