"""The application in this process, on a loopback socket, for clients that are not ours."""

import pytest

from mnemoray import Mnemoray
from tests.memory.conftest import app, new_app, shared_app, web  # noqa: F401
from tests.served import served


@pytest.fixture(scope="session")
def url(shared_app):  # noqa: F811
    with served(shared_app.admin.app) as address:
        yield address


@pytest.fixture
def key(web):  # noqa: F811
    return web.headers["Authorization"].removeprefix("Bearer ")


@pytest.fixture
def memory(url, key):
    with Mnemoray(url, key) as client:
        yield client
