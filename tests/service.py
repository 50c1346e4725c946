"""The real service and its command line, as tests use them."""

import subprocess

from benchmarks.service import MNEMORAY, START_TIMEOUT_S, Service, environment

__all__ = ["MNEMORAY", "START_TIMEOUT_S", "Service", "environment", "run_cli"]


def run_cli(*arguments, **settings):
    command = [MNEMORAY, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=300)
