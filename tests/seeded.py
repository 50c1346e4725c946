"""Users' epochs are random, and decide which people a training job holds out."""

import random
from types import SimpleNamespace

import pytest

from memory.stores import users


@pytest.fixture(autouse=True)
def seeded_epochs(request, monkeypatch):
    chance = random.Random(request.node.name)
    monkeypatch.setattr(users, "secrets", SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex()))
