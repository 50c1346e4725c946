"""Real database servers for the tests, each on loopback and in a temporary folder."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from uuid import uuid4

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, timeout_s=60):
    """Returns the first true result of `condition`."""
    deadline = monotonic() + timeout_s
    while not (result := condition()):
        assert monotonic() < deadline, f"still not true after {timeout_s} s"
        sleep(0.05)
    return result


def require(program):
    """The path of a system program. Without it the test is skipped, except in CI."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    path = shutil.which(program, path=os.pathsep.join(folders))
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


@contextmanager
def _serving(command, folder, ready, stop=signal.SIGKILL, user=None):
    """Runs a server until its log says `ready`."""
    log = Path(folder, "server.log")
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, user=user)
    try:
        wait_until(lambda: process.poll() is not None or ready in log.read_text().lower())
        assert process.poll() is None, log.read_text()
        yield
    finally:
        process.send_signal(stop)
        process.wait()


def _pem(certificate, folder, user=None):
    path = Path(folder, "server.pem")
    certificate.private_key_and_cert_chain_pem.write_to_path(path)
    path.chmod(0o600)
    if user:
        shutil.chown(path, user)
    return path


def _database_maker(server_url, first_database, owner=None):
    from sqlalchemy import NullPool, create_engine

    engine = create_engine(f"{server_url}/{first_database}", isolation_level="AUTOCOMMIT", poolclass=NullPool)

    if owner:
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE ROLE {owner} LOGIN")
        server_url = engine.url.set(username=owner, database="").render_as_string().rstrip("/")

    def new_database():
        name = f"test_{uuid4().hex}"
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}" + (f" OWNER {owner}" if owner else ""))
        return f"{server_url}/{name}"

    return new_database


@contextmanager
def postgres(certificate=None):
    """Yields a function that makes an empty database and returns its URL, as a role that is no superuser.

    The superuser is `test`. With a trustme certificate, each server here accepts TLS alone.
    """
    initdb, server, port = require("initdb"), require("postgres"), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        options = ["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C"]
        subprocess.run([initdb, *options, "data"], cwd=folder, user=user, check=True, capture_output=True)
        command = [server, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-N", "300"]
        if certificate:
            pem = _pem(certificate, folder, user)
            command += ["-c", "ssl=on", "-c", f"ssl_cert_file={pem}", "-c", f"ssl_key_file={pem}"]
            Path(folder, "data", "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust\n")
        with _serving(command, folder, "ready to accept connections", signal.SIGQUIT, user):
            yield _database_maker(f"postgresql+psycopg://test@127.0.0.1:{port}", "postgres", "mnemoray")


@contextmanager
def mysql(certificate=None):
    """Yields a function that makes an empty database, with the server's default collation, and returns its URL."""
    install, server, port = require("mariadb-install-db"), require("mariadbd"), free_port()
    with tempfile.TemporaryDirectory(prefix="mariadb-") as folder:
        options = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=16M"]
        options += ["--user=root"] if os.geteuid() == 0 else []
        subprocess.run([install, *options, "--auth-root-authentication-method=normal"], check=True, capture_output=True)
        options += ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket", "--max-connections=300"]
        if certificate:
            pem = _pem(certificate, folder)
            options += [f"--ssl-cert={pem}", f"--ssl-key={pem}", "--require-secure-transport=ON"]
        with _serving([server, *options, "--innodb-flush-log-at-trx-commit=0"], folder, "ready for connections"):
            yield _database_maker(f"mysql+pymysql://root@127.0.0.1:{port}", "mysql")


@contextmanager
def redis(certificate=None):
    """Yields the server's URL."""
    server, port = require("redis-server"), free_port()
    with tempfile.TemporaryDirectory(prefix="redis-") as folder:
        command = [server, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        if certificate:
            pem = _pem(certificate, folder)
            command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", pem, "--tls-key-file", pem]
        with _serving(command, folder, "ready to accept connections"):
            yield f"{'rediss' if certificate else 'redis'}://127.0.0.1:{port}/0"
