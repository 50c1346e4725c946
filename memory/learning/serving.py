"""Picks the model that answers for a tenant."""

from memory.engine import Engine
from memory.learning.registry import serving
from memory.ports import Tagger


def tagger_of(engine: Engine, tenant: str, *, intents: bool = False) -> Tagger:
    weights = serving(engine, tenant, "tagger")
    return engine.tagger if weights is None else engine.tagger.tuned(weights, intents)
