"""The real service, started as an operator would start it."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import httpx

from benchmarks.servers import free_port, wait_until
from cluster.instance import Instance

MNEMORAY = str(Path(sys.executable).with_name("mnemoray"))
START_TIMEOUT_S = 900  # the first start may download the models


def environment(**settings: Any) -> dict[str, str]:
    """The developer's own MNEMORAY_* settings are left out, so that nothing here touches their stores."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("MNEMORAY_") or k == "MNEMORAY_MODEL_CACHE"}
    return kept | {f"MNEMORAY_{name.upper()}": str(value) for name, value in settings.items()}


class Running:
    """A `mnemoray` command that serves until it is stopped. It works in `folder`, and logs to a file there."""

    def __init__(self, folder: Path, arguments: Sequence[str], env: dict[str, str]) -> None:
        self.data_dir = folder / "data"
        self.log = folder / f"{uuid4().hex}.log"
        with self.log.open("w") as output:
            command = [MNEMORAY, *arguments, "--data-dir", "data"]
            self.process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)

    def wait_ready(self) -> None:
        try:
            wait_until(lambda: self.process.poll() is not None or "is ready" in self.log.read_text(), START_TIMEOUT_S)
            instance = Instance.read(self.data_dir)
            if self.process.poll() is not None or instance is None:
                raise ChildProcessError(self.log.read_text())
        except BaseException:
            self.stop()
            raise
        self.instance = instance

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Api:
    """The HTTP side of a running service."""

    def __init__(self, port: int, admin_key: str) -> None:
        self.port, self.url, self.admin_key = port, f"http://127.0.0.1:{port}", admin_key

    def http(self, key: str | None = None) -> httpx.Client:
        """An httpx client with this key, or with the first admin key."""
        headers = {"Authorization": f"Bearer {key or self.admin_key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def new_tenant_key(self) -> str:
        with self.http() as admin:
            return admin.post("/v1/tenants", json={"name": uuid4().hex}).raise_for_status().json()["key"]

    def new_tenant(self) -> httpx.Client:
        """An httpx client with the admin key of a fresh tenant."""
        return self.http(self.new_tenant_key())


class Service(Running, Api):
    """`mnemoray up`. Other keyword arguments are settings."""

    def __init__(self, folder: Path, port: int | None = None, config: Path | None = None, **settings: Any) -> None:
        port = port or free_port()
        arguments = ["up", "--port", str(port), *(["--config", str(config)] if config else [])]
        Running.__init__(self, folder, arguments, environment(**settings))
        self.wait_ready()
        Api.__init__(self, port, settings.get("api_key") or (self.data_dir / "api_key").read_text().strip())
