"""Starts and stops one instance. Ray runs in a child, so that whichever of the two is killed, the other cleans up."""

import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from cluster.data_folder import own
from cluster.instance import FOLDER_PREFIX, Instance
from cluster.membership import Membership, check_membership, exported
from cluster.ports import claim_port, free_ports
from cluster.ray_environment import ray_environment
from cluster.serve_config import ServeConfig, read_config
from cluster.settings import Settings
from cluster.tls import HAPROXY, TlsPort, check_listening, check_tagger_link
from memory.errors import SetupError
from memory.vectors.lite import sharing_lite

READY_FILE = "ready"
DRAIN_TIMEOUT_S = 8
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class Server:
    instance: Instance
    node: subprocess.Popen[bytes]

    def start(self, settings: Settings, plan: ServeConfig | Membership) -> None:
        assert self.node.stdin
        with suppress(BrokenPipeError):
            self.node.stdin.write(pickle.dumps((settings, plan, self.instance)))
        while not (self.instance.folder / READY_FILE).exists():
            if self.node.poll() is not None:
                raise SetupError("The service could not start; the cause is above.")
            time.sleep(0.05)

    def wait(self) -> NoReturn:
        """A stop signal ends the wait with KeyboardInterrupt."""
        raise SetupError(f"Ray stopped by itself, with status {self.node.wait()}; its last words are above.")


@contextmanager
def serving(settings: Settings, config_path: Path, say: Callable[[str], None]) -> Iterator[Server]:
    """Serves for the length of the block. `say` is told of each step, and of the first admin key if one is made."""
    config = read_config(config_path, settings)
    _on_stop_signal(_interrupt)
    host, port = config.http_options["host"], config.http_options["port"]
    check_listening(settings, host)
    check_tagger_link(settings)
    tls = None
    if settings.tls_cert and settings.tls_key:
        tls = TlsPort(host, port, free_ports(1)[0], settings.tls_cert, settings.tls_key)
        config.http_options |= {"host": "127.0.0.1", "port": tls.inner_port}
    url = _url("http", config.http_options["host"], config.http_options["port"])
    tls_url = _url("https", host, port) if tls else None

    def environment(folder: Path) -> dict[str, str]:
        plain = ray_environment(folder, haproxy=sys.platform == "linux")
        return tls.added_to(plain, folder) if tls else plain

    with (
        own(settings.data_dir),
        claim_port(host, port),
        _node(settings.data_dir, environment, url, tls_url) as server,
        sharing_lite(settings, server.instance.folder) as settings,
    ):
        _prepare(settings, say)  # meanwhile the node imports Ray
        say("Starting Ray Serve")
        server.start(settings, config)
        yield server


@contextmanager
def joining(settings: Settings, membership: Membership, say: Callable[[str], None]) -> Iterator[Server]:
    """Is a node of a larger cluster for the length of the block. `serve deploy` puts the application on it."""
    from cluster.preparation import prepare_models

    _on_stop_signal(_interrupt)
    check_membership(settings, membership)

    def environment(folder: Path) -> dict[str, str]:
        haproxy, token = os.environ.get(HAPROXY) == "1", os.environ["RAY_AUTH_TOKEN"]
        return ray_environment(folder, haproxy=haproxy, token=token) | exported(settings)

    url = _url("http", "127.0.0.1", settings.port)
    with own(settings.data_dir), _node(settings.data_dir, environment, url) as server:
        prepare_models(settings, say)
        server.start(settings, membership)
        yield server


def _url(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"


def _prepare(settings: Settings, say: Callable[[str], None]) -> None:
    from cluster.preparation import prepare_models
    from memory.opening import prepare

    # The models come first, so that a misspelt one is never recorded as the model of a new store's vectors.
    prepare_models(settings, say)
    if key := prepare(settings, settings.encoder_model):
        say(f"Admin API key (shown once, and kept in {settings.data_dir / 'api_key'}): {key}")


@contextmanager
def _node(
    data_dir: Path, environment: Callable[[Path], dict[str, str]], url: str, tls_url: str | None = None
) -> Iterator[Server]:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold keys and decrypted memories
    folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX, dir="/tmp")).resolve()  # TMPDIR may be too long for sockets
    # Ray puts the working folder on its workers' import path, where the user's own `models` would hide ours.
    node = subprocess.Popen(
        [sys.executable, "-m", "cluster.node"],
        cwd=folder,
        env=environment(folder),
        stdin=subprocess.PIPE,
        stdout=sys.stderr,
        bufsize=0,
        start_new_session=True,
    )
    instance = Instance(url=url, tls_url=tls_url, data_dir=data_dir.resolve(), folder=folder, session=node.pid)
    try:
        instance.write()
        yield Server(instance, node)
    finally:
        _on_stop_signal(signal.SIG_IGN)
        if (folder / READY_FILE).exists():
            node.terminate()
            with suppress(subprocess.TimeoutExpired):
                node.wait(DRAIN_TIMEOUT_S)
        instance.end()
        node.wait()


def _interrupt(*_: object) -> None:
    _on_stop_signal(signal.SIG_IGN)  # a second signal must not cut the cleaning short
    raise KeyboardInterrupt


def _on_stop_signal(handler: Callable[..., None] | signal.Handlers) -> None:
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as `nohup` leaves it
            signal.signal(number, handler)
