"""An application of this process on a loopback port, for clients that need a socket."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from benchmarks.servers import wait_until


@contextmanager
def served(application):
    """Yields its URL."""
    server = uvicorn.Server(uvicorn.Config(application, log_config=None, lifespan="off", ws="none"))
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:  # asyncio turns Nagle's delay off only for this protocol.
        listener.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)
