"""The real service, started as an operator would start it."""

import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import httpx

from cluster.instance import Instance
from tests.servers import free_port, wait_until

MNEMORAY = str(Path(sys.executable).with_name("mnemoray"))
START_TIMEOUT_S = 900  # the first start may download the models


def environment(**settings):
    """The developer's own MNEMORAY_* settings are left out, so that no test touches their stores."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("MNEMORAY_") or k == "MNEMORAY_MODEL_CACHE"}
    return kept | {f"MNEMORAY_{name.upper()}": str(value) for name, value in settings.items()}


def run_cli(*arguments, **settings):
    command = [MNEMORAY, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=300)


class Service:
    """`mnemoray up`, working in `folder`. Keyword arguments are settings."""

    def __init__(self, folder, port=None, **settings):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir = folder / "data"
        self.log = folder / f"{uuid4().hex}.log"
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [MNEMORAY, "up", "--data-dir", "data", "--port", str(self.port)],
                cwd=folder,
                env=environment(**settings),
                stdout=output,
                stderr=output,
            )
        try:
            wait_until(lambda: self.process.poll() is not None or "is ready" in self.log.read_text(), START_TIMEOUT_S)
            assert self.process.poll() is None, self.log.read_text()
        except BaseException:
            self.stop()
            raise
        self.instance = Instance.read(self.data_dir)
        self.admin_key = settings.get("api_key") or (self.data_dir / "api_key").read_text().strip()

    def http(self, key=None):
        """An httpx client with this key, or with the first admin key."""
        headers = {"Authorization": f"Bearer {key or self.admin_key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def new_tenant_key(self):
        with self.http() as admin:
            return admin.post("/v1/tenants", json={"name": uuid4().hex}).raise_for_status().json()["key"]

    def new_tenant(self):
        """An httpx client with the admin key of a fresh tenant."""
        return self.http(self.new_tenant_key())

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
