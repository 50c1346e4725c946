"""The application in this process, on a loopback socket, for clients that are not ours."""

import socket
import threading

import pytest
import uvicorn

from mnemoray import Mnemoray
from tests.memory.conftest import app, new_app, shared_app, web  # noqa: F401
from tests.servers import wait_until


@pytest.fixture(scope="session")
def url(shared_app):  # noqa: F811
    server = uvicorn.Server(uvicorn.Config(shared_app.admin.app, log_config=None, lifespan="off", ws="none"))
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join(10)


@pytest.fixture
def key(web):  # noqa: F811
    return web.headers["Authorization"].removeprefix("Bearer ")


@pytest.fixture
def memory(url, key):
    with Mnemoray(url, key) as client:
        yield client
