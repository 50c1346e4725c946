"""How much each signal counts. weights.yaml explains the fields."""

from collections.abc import Mapping
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict


class Weights(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    aside: float
    rarity_power: float
    centring: float
    ended: float
    rerank: float
    fitted: dict[str, dict[str, float]]
    fixed: dict[str, dict[str, float]]

    def of(self, signal: str, traits: Mapping[str, float]) -> float:
        by_trait = self.fitted.get(signal) or self.fixed[signal]
        return sum(weight * traits[trait] for trait, weight in by_trait.items())


WEIGHTS = Weights(**yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8")))
