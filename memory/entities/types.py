"""The types of entity: the defaults, and a tenant's own."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from memory import validation
from memory.errors import InvalidError
from memory.policy.document import read_yaml
from memory.policy.slots import NAME

MAX_TYPES = 200

M = TypeVar("M", bound=BaseModel)
Word = Annotated[str, Field(pattern=r"\S", max_length=128)]


class Declared(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Bar(Declared):
    fields: tuple[Word, ...] = ("status",)
    refused: tuple[Word, ...]


class EntityType(Declared):
    """types.yaml explains each field."""

    words: tuple[Word, ...] = ()
    hints: tuple[Word, ...] = ()
    domain: str = Field("general", pattern=NAME)
    status: tuple[Word, ...] = ("status", "state")
    names: tuple[Word, ...] = ("name", "title", "model", "brand", "subject", "名称", "标题", "型号", "品牌")
    contents: tuple[Word, ...] = ("product", "product_name", "item", "items", "category", "description", "商品")
    summary: tuple[Word, ...] | None = None
    critical: bool = False
    closed: tuple[Word, ...] = ()
    operations: dict[str, dict[str, Bar]] = Field(default_factory=dict)


Types = Mapping[str, EntityType]


def parse_types(document: str) -> dict[str, EntityType]:
    changes = read_yaml(document) or {}
    if not isinstance(changes, dict) or len(changes) > MAX_TYPES:
        raise InvalidError(f"Entity types are a map of at most {MAX_TYPES} names, each to its fields.")
    types = {}
    for name, given in (_defaults() | changes).items():
        fields = {} if given is None else given
        if not (isinstance(name, str) and re.fullmatch(NAME, name) and isinstance(fields, dict)):
            raise InvalidError(f"Type {str(name)[:64]!r}: give it a lower_case name and a map of fields.")
        inherited = _defaults().get(name, {"words": [name.replace("_", " ")]})
        types[name] = validated(EntityType, inherited | fields, f"Type {name!r}")
    return types


def validated(model: type[M], fields: Any, where: str) -> M:
    """Its error says where, and speaks of YAML."""
    try:
        return validation.validated(model, fields)
    except InvalidError as error:
        cause = str(error).removeprefix("It ").replace("valid tuple", "list, as in [a, b]")
        raise InvalidError(f"{where}: {cause}") from None


def plain_status(status: object) -> str:
    """ "In Progress" and "in_progress" are one status."""
    return "_".join(re.split(r"[\s_-]+", str(status).strip().casefold()))


@cache
def _defaults() -> dict[str, dict[str, Any]]:
    return read_yaml(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
