"""Fixtures that make a training test repeat itself exactly. A module or a conftest imports them."""

import random
import secrets
from types import SimpleNamespace

import pytest
import torch

from memory.stores import users


@pytest.fixture(autouse=True)
def seeded_epochs(request, monkeypatch):
    """Users' epochs are random, and decide what a training job holds out."""
    chance = random.Random(request.node.name)
    seeded = vars(secrets) | {"token_hex": lambda size: chance.randbytes(size).hex()}
    monkeypatch.setattr(users, "secrets", SimpleNamespace(**seeded))


@pytest.fixture(autouse=True)
def one_thread():
    """On busy cores, torch's threads spend several times the work's own time waiting for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
