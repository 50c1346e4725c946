"""Real store servers for benchmarks and tests, each on loopback and in a temporary folder."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Self, TypeVar
from uuid import uuid4

import psutil
from sqlalchemy import NullPool, create_engine, make_url

from cluster.ports import free_ports

T = TypeVar("T")


def free_port() -> int:
    return free_ports(1)[0]


def wait_until(condition: Callable[[], T], timeout_s: float = 60, every_s: float = 0.05) -> T:
    """Returns the first true result of `condition`."""
    deadline = monotonic() + timeout_s
    while not (result := condition()):
        if monotonic() > deadline:
            raise TimeoutError(f"still not true after {timeout_s} s")
        sleep(every_s)
    return result


def program(name: str) -> str:
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    raise FileNotFoundError(f"{name} is not installed")


def kill_family(pid: int) -> None:
    """SIGKILL for a process and all its descendants at once, as when their machine is lost."""
    family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Server:
    """One server process. It is up once its log says `ready`, and it keeps its port and files across restarts."""

    def __init__(self, url: str, command: Sequence[str], folder: Path, ready: str, user: str | None = None) -> None:
        self.url, self.folder = url, folder
        self._command, self._ready, self._user = command, ready, user

    def start(self) -> None:
        with tempfile.NamedTemporaryFile("w") as output:  # not in the folder, whose disk may be full
            log = Path(output.name)
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, stdout=output, stderr=output, user=self._user
            )
            wait_until(lambda: self.process.poll() is not None or self._ready in log.read_text().lower())
            if self.process.poll() is not None:
                raise ChildProcessError(log.read_text())

    def kill(self) -> None:
        if self.process.poll() is None:
            kill_family(self.process.pid)
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Database(Server):
    """`url` is the superuser's."""

    def run(self, statement: str) -> None:
        with create_engine(self.url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
            connection.exec_driver_sql(statement)

    def new_database(self) -> str:
        """Makes an empty database, with the server's default collation, and returns its URL."""
        name = f"test_{uuid4().hex}"
        self.run(f"CREATE DATABASE {name}")
        return make_url(self.url).set(database=name).render_as_string()


class Postgres(Database):
    ROLE = "mnemoray"
    """It owns each new database, and is no superuser, so that row-level security holds for it."""

    def new_database(self) -> str:
        url = make_url(super().new_database())
        self.run(f"ALTER DATABASE {url.database} OWNER TO {self.ROLE}")
        return url.set(username=self.ROLE).render_as_string()

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGQUIT)  # after SIGKILL its shared memory would stay
        self.process.wait()


@contextmanager
def _folder(name: str, pem: bytes | None, user: str | None = None, parent: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=f"{name}-", dir=parent) as made:
        folder = Path(made)
        if pem:
            (folder / "server.pem").touch(0o600)
            (folder / "server.pem").write_bytes(pem)
        if user:
            for path in [folder, *folder.iterdir()]:
                shutil.chown(path, user)
        yield folder


@contextmanager
def postgres(*settings: str, pem: bytes | None = None, parent: Path | None = None) -> Iterator[Postgres]:
    """`settings` read as "fsync=off". Given a key and its certificate as `pem`, each server here accepts TLS alone."""
    initdb, port = program("initdb"), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with _folder("postgres", pem, user, parent) as folder:
        options = ["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C"]
        subprocess.run([initdb, *options, "data"], cwd=folder, user=user, check=True, capture_output=True)
        if pem:
            settings += ("ssl=on", f"ssl_cert_file={folder}/server.pem", f"ssl_key_file={folder}/server.pem")
            (folder / "data" / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust\n")
        command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-N", "300"]
        command += [f"--{setting}" for setting in settings]
        url = f"postgresql+psycopg://test@127.0.0.1:{port}/postgres"
        with Postgres(url, command, folder, "ready to accept connections", user) as server:
            server.run(f"CREATE ROLE {server.ROLE} LOGIN")
            yield server


@contextmanager
def mysql(*settings: str, pem: bytes | None = None) -> Iterator[Database]:
    install, port = program("mariadb-install-db"), free_port()
    with _folder("mariadb", pem) as folder:
        options = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=16M"]
        options += ["--user=root"] if os.geteuid() == 0 else []
        subprocess.run([install, *options, "--auth-root-authentication-method=normal"], check=True, capture_output=True)
        settings += ("bind-address=127.0.0.1", f"port={port}", f"socket={folder}/socket", "max-connections=300")
        if pem:
            settings += (f"ssl-cert={folder}/server.pem", f"ssl-key={folder}/server.pem", "require-secure-transport=ON")
        command = [program("mariadbd"), *options, *(f"--{setting}" for setting in settings)]
        url = f"mysql+pymysql://root@127.0.0.1:{port}/mysql"
        with Database(url, command, folder, "ready for connections") as server:
            yield server


@contextmanager
def redis(*options: str, pem: bytes | None = None) -> Iterator[Server]:
    port = str(free_port())
    with _folder("redis", pem) as folder:
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", *options]
        if pem:
            command += ["--port", "0", "--tls-port", port, "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", "server.pem", "--tls-key-file", "server.pem"]
        url = f"{'rediss' if pem else 'redis'}://127.0.0.1:{port}/0"
        with Server(url, command, folder, "ready to accept connections") as server:
            yield server
