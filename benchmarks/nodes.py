"""A real Ray cluster of two nodes on this machine, started and deployed to as docs/operations.md says."""

import secrets
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import httpx
import yaml

from benchmarks.servers import wait_until
from benchmarks.service import START_TIMEOUT_S, Api, Running, environment
from cluster.ports import free_ports
from cluster.ray_environment import SAFETY
from cluster.serve_config import BUNDLED

SERVE = str(Path(sys.executable).with_name("serve"))
NO_CARD = {"CUDA_VISIBLE_DEVICES": "99"}
"""The worker's GPU is only declared. With no such card, the models there run on the CPU on any machine."""


class TwoNodes(Api):
    """A head, and a worker that declares a GPU. `ray` holds Ray's own variables, and the rest are settings."""

    def __init__(self, folder: Path, ray: dict[str, str], **settings: Any) -> None:
        port, self._ray_port, dashboard_port = free_ports(3)
        super().__init__(port, secrets.token_hex(16))
        self._folder, self._dashboard = folder, f"http://127.0.0.1:{dashboard_port}"
        self._dashboard_port, self._token = dashboard_port, secrets.token_hex(32)
        secret = {"api_key": self.admin_key, "master_key": secrets.token_hex(32)}
        self._environment = environment(port=port, artifacts_uri=folder / "artifacts", **secret, **settings)
        self._environment |= SAFETY | NO_CARD | ray | {"RAY_AUTH_TOKEN": self._token}
        self._started = ExitStack()

    def __enter__(self) -> Self:
        with self._started:
            self.head = self._node("head", "--head", "--gpus", "0", "--dashboard-port", str(self._dashboard_port))
            self.join()
            self._started = self._started.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._started.close()

    def join(self) -> None:
        self.worker = self._node("worker", "--join", "127.0.0.1", "--gpus", "1")

    def deploy(self, edit: Callable[[dict[str, Any]], object] = lambda _: None) -> None:
        """`serve deploy` of the bundled config, on this cluster's port. `edit` may change its application."""
        config = yaml.safe_load(BUNDLED.read_text())
        config["http_options"]["port"] = self.port
        # Proxies of one machine share their port, and a connection to one that starts or stops would be lost.
        config["proxy_location"] = "HeadOnly"
        edit(config["applications"][0])
        (path := self._folder / "ray_config.yaml").write_text(yaml.safe_dump(config))
        command = [SERVE, "deploy", str(path), "--address", self._dashboard]
        subprocess.run(command, env=self._environment, check=True, stdout=subprocess.DEVNULL)
        wait_until(lambda: self.application()["status"] in ("RUNNING", "DEPLOY_FAILED"), START_TIMEOUT_S, 0.5)
        if (application := self.application())["status"] != "RUNNING":
            raise ChildProcessError(application["message"])

    def application(self) -> dict[str, Any]:
        """What `serve status` is made from."""
        headers = {"Authorization": f"Bearer {self._token}"}
        answer = httpx.get(f"{self._dashboard}/api/serve/applications/", headers=headers, trust_env=False, timeout=60)
        return answer.raise_for_status().json()["applications"]["mnemoray"]

    def replicas(self, deployment: str) -> list[dict[str, Any]]:
        """The running ones, each with its `replica_id`, `node_id` and `pid`."""
        return [one for one in self.application()["deployments"][deployment]["replicas"] if one["state"] == "RUNNING"]

    def _node(self, name: str, *role: str) -> Running:
        (folder := self._folder / name).mkdir(exist_ok=True)
        arguments = ["node", "--address", "127.0.0.1", "--ray-port", str(self._ray_port), *role]
        node = self._started.enter_context(Running(folder, arguments, self._environment))
        node.wait_ready()
        return node
