"""Finding and claiming TCP ports."""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from memory.errors import SetupError


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def claim_port(host: str, port: int, option: str = "--port") -> Iterator[None]:
    with socket.socket(socket.AF_UNIX) as claim:
        try:
            socket.create_server((host, port)).close()
            if sys.platform == "linux":
                # HAProxy shares a port in silence, so two instances that start together would each get half the calls.
                claim.bind(f"\0mnemoray-{port}")
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise SetupError(f"Port {port} is already in use; choose another with {option}.") from None
            raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        yield
