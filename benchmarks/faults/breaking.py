"""The faults. Each returns once its cause is gone, with a test of whether the broken part is back."""

import os
import re
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import httpx
import psutil
import redis

from benchmarks.faults.stack import Stack
from benchmarks.servers import Server, kill_family, wait_until

IsBack = Callable[[], bool]
RESTART_AFTER_S = 5
"""How long a supervisor such as systemd is taken to wait before it starts a dead server again."""
HELD_S = 20


def kill_replicas(deployment: str, count: int, stack: Stack) -> IsBack:
    is_back = _replacing(stack, deployment, count)
    for replica in stack.nodes.replicas(deployment)[:count]:
        os.kill(replica["pid"], signal.SIGKILL)
    return is_back


def kill_worker(stack: Stack) -> IsBack:
    tests = [_replacing(stack, model, 1) for model in ("Encoder", "Tagger")]
    kill_family(stack.nodes.worker.process.pid)
    time.sleep(RESTART_AFTER_S)
    stack.nodes.join()
    return lambda: all(is_back() for is_back in tests)


def kill_worker_and_gateways(stack: Stack) -> IsBack:
    """The new replicas must start without the models: the worker joins only after they have."""
    kill_family(stack.nodes.worker.process.pid)
    wait_until(kill_replicas("Gateway", 2, stack), 300, every_s=0.5)
    stack.nodes.join()
    return partial(_is_running, stack)


def kill_server(name: str, stack: Stack) -> IsBack:
    server: Server = getattr(stack, name)
    server.kill()
    time.sleep(RESTART_AFTER_S)
    server.start()
    return lambda: True


def kill_database_and_gateways(stack: Stack) -> IsBack:
    """The new replicas must go on trying to start until the database is back."""
    stack.database.kill()
    is_back = kill_replicas("Gateway", 2, stack)
    time.sleep(HELD_S)
    stack.database.start()
    return is_back


def kill_serves_own(title: str, stack: Stack) -> IsBack:
    def running() -> set[int]:
        titles = {one.pid: (one.info["cmdline"] or [""])[0] for one in psutil.process_iter(["cmdline"])}
        return {one.pid for one in stack.nodes.head.instance.processes() if re.search(title, titles.get(one.pid, ""))}

    for pid in (doomed := running()):
        os.kill(pid, signal.SIGKILL)
    return lambda: len(running() - doomed) >= len(doomed) > 0 and _is_running(stack)


def flush_redis(stack: Stack) -> IsBack:
    with redis.Redis.from_url(stack.redis.url) as client:
        client.flushall()
    return lambda: True


def fill_disk(stack: Stack) -> IsBack:
    """PostgreSQL refuses writes, or stops if it cannot write its log."""
    with suppress(OSError), (stack.disk / "ballast").open("wb", buffering=0) as ballast:
        os.posix_fallocate(ballast.fileno(), 0, max(1, shutil.disk_usage(stack.disk).free - 2**23))
        ballast.seek(0, os.SEEK_END)
        while True:
            ballast.write(bytes(4096))
    time.sleep(HELD_S)
    (stack.disk / "ballast").unlink()
    if stack.database.process.poll() is not None:
        stack.database.start()
    return lambda: True


def hang_business(stack: Stack) -> IsBack:
    stack.business.answering.clear()
    time.sleep(HELD_S)
    stack.business.answering.set()
    return lambda: True


def _is_running(stack: Stack) -> bool:
    with suppress(httpx.HTTPError, KeyError):  # while the controller is away
        return stack.nodes.application()["status"] == "RUNNING"
    return False


def _replacing(stack: Stack, deployment: str, count: int) -> IsBack:
    def running() -> list[str]:
        return [replica["replica_id"] for replica in stack.nodes.replicas(deployment)]

    before = running()
    return lambda: len(now := set(running())) == len(before) and not now & set(before[:count])


FAULTS: dict[str, Callable[[Stack], IsBack]] = {
    "gateway": partial(kill_replicas, "Gateway", 1),
    "both-gateways": partial(kill_replicas, "Gateway", 2),
    **{name.lower(): partial(kill_replicas, name, 1) for name in ("Encoder", "Tagger", "Predictor", "Keeper")},
    "proxy": partial(kill_serves_own, "ray::ProxyActor|/haproxy$"),
    "controller": partial(kill_serves_own, "ray::ServeController"),
    "worker-node": kill_worker,
    "worker-and-gateways": kill_worker_and_gateways,
    **{name: partial(kill_server, name) for name in ("redis", "milvus", "database")},
    "database-and-gateways": kill_database_and_gateways,
    "full-disk": fill_disk,
    "redis-flush": flush_redis,
    "business-hang": hang_business,
}
