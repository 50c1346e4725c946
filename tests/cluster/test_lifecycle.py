"""Stopping, killing and starting again, on services of their own."""

import re
import signal
import subprocess
from contextlib import suppress
from os import geteuid

import psutil
import pytest

from mnemoray import Mnemoray
from tests.servers import require, wait_until
from tests.service import MNEMORAY, START_TIMEOUT_S, Service, environment


def family(service):
    """Found by descent, which is not how the product finds them."""
    return psutil.Process(service.process.pid).children(recursive=True)


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def add_note(service, text):
    with Mnemoray(service.url, service.admin_key, retries=0) as memory:
        memory.remember("ana", text)


def test_acknowledged_writes_survive_kills_and_nothing_is_left_behind(tmp_path):
    said = ["I keep bees on the roof of our building.", "My violin was made in Cremona."]

    with Service(tmp_path) as first:
        started = family(first)
        doomed = [psutil.Process(first.process.pid), *(p for p in started if p.name() != "haproxy")]
        add_note(first, said[0])
        for signal_number in (signal.SIGSTOP, signal.SIGKILL):  # stopped first, so that none can tidy up
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal_number)
    assert first.instance.folder.exists()

    with Service(tmp_path, first.port) as second:
        assert not alive(started) and not first.instance.folder.exists()
        started = family(second)
        add_note(second, said[1])
        second.process.kill()
        wait_until(lambda: not alive(started) and not second.instance.folder.exists())

    with Service(tmp_path, first.port) as third:
        started = family(third)
        with Mnemoray(third.url, first.admin_key) as memory:
            assert {kept.text for kept in memory.memories("ana")} == set(said)
        assert third.stop() == 0
    assert started and not alive(started) and not third.instance.folder.exists()
    assert [first.admin_key in run.log.read_text() for run in (first, second, third)] == [True, False, False]


@pytest.mark.usefixtures("encoder", "tagger")  # they fill the model cache
def test_the_demo_runs_on_loopback_alone_and_tries_no_outside_address(tmp_path):
    trace = tmp_path / "trace"
    namespace = [require("unshare"), "-n" if geteuid() == 0 else "-rn"]
    if subprocess.run([*namespace, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no network namespace")
    strace = [require("strace"), "-f", "--seccomp-bpf", "-qq", "-s0", "-o", trace]
    strace += ["-e", "trace=connect,sendto,sendmsg,sendmmsg", "-e", "signal=none"]
    command = [*namespace, "sh", "-c", f'{require("ip")} link set lo up && exec "$@"', "sh", *strace, MNEMORAY, "demo"]

    # strace returns only when every process that it follows has ended.
    demo = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=START_TIMEOUT_S)

    assert demo.returncode == 0, demo.stderr
    assert "Lisbon" in demo.stdout.rpartition("/v1/context")[2]
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace.read_text()))
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
