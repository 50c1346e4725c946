"""The slots that facts can fill."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field


class Slot(BaseModel):
    """slots.yaml explains each field."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    description: str = Field("", max_length=300)
    several: bool = False
    owner: Literal["anyone", "sync"] = "anyone"
    choices: dict[str, list[str]] = Field(default_factory=dict)
    pattern: str | None = None
    opposite: str | None = None
    domain: str = "general"
    retention_days: int = Field(730, ge=1, le=36_500)
    critical: bool = False
    business: bool = False
    keys: list[str] = Field(default_factory=list)


@cache
def default_slot_fields() -> dict[str, dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name("slots.yaml").read_text("utf-8"))


@cache
def default_slots() -> dict[str, Slot]:
    return {name: Slot(**fields) for name, fields in default_slot_fields().items()}
