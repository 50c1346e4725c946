"""The store servers as tests use them: quick rather than durable, and skipped where they are not installed."""

import os
from contextlib import contextmanager

import pytest

from benchmarks import servers
from benchmarks.servers import free_port, wait_until

__all__ = ["free_port", "mysql", "postgres", "redis", "require", "wait_until"]


def require(program):
    """The path of a system program. Without it the test is skipped, except in CI."""
    try:
        return servers.program(program)
    except FileNotFoundError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))


def _pem(certificate):
    return certificate and certificate.private_key_and_cert_chain_pem.bytes()


@contextmanager
def postgres(certificate=None):
    """Yields a function that makes an empty database and returns its URL, as a role that is no superuser.

    The superuser is `test`. With a trustme certificate, each server here accepts TLS alone.
    """
    require("postgres")
    with servers.postgres("fsync=off", pem=_pem(certificate)) as server:
        yield server.new_database


@contextmanager
def mysql(certificate=None):
    """Yields a function that makes an empty database and returns its URL."""
    require("mariadbd")
    with servers.mysql("innodb-flush-log-at-trx-commit=0", pem=_pem(certificate)) as server:
        yield server.new_database


@contextmanager
def redis(certificate=None):
    """Yields the server's URL."""
    require("redis-server")
    with servers.redis(pem=_pem(certificate)) as server:
        yield server.url
