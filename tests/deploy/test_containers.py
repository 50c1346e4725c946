"""No container engine is needed: these hold the files to the settings and checks that the service itself uses."""

import json
import os
import re
import shlex
import subprocess
import tomllib
from importlib.metadata import version
from pathlib import Path

import trustme
import yaml
from cryptography import x509

from cluster.ray_environment import SAFETY
from cluster.settings import PREFIX, Settings
from cluster.tls import check_listening, check_node_links
from memory.stores.database import with_driver
from memory.transport.links import check_links, sql_link
from tests.servers import require

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
IMAGE_ENVIRONMENT = dict(shlex.split(line)[0].split("=") for line in re.findall(r"^ENV (.*)", DOCKERFILE, re.M))
RAY_SERVICE = yaml.safe_load((ROOT / "deploy/kuberay/rayservice.yaml").read_text())["spec"]
CLUSTER = RAY_SERVICE["rayClusterConfig"]
ONE_NODE_ONLY = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
"""It would put every node on loopback. A node is given its address instead."""


def test_the_image_has_the_safe_settings_and_all_that_the_wheel_is_built_from():
    assert {name: IMAGE_ENVIRONMENT.get(name) for name in SAFETY} == SAFETY | {ONE_NODE_ONLY: None}
    assert f"echo '{{}}' > {IMAGE_ENVIRONMENT['HOME']}/ray_bootstrap_config.yaml" in DOCKERFILE
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.M) == ["1000"]
    copied = {word for line in re.findall(r"^COPY (?:--\S+ )?(.*)", DOCKERFILE, re.M) for word in line.split()[:-1]}
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {path.split("/")[0] for path in [*wheel["packages"], *wheel["force-include"]]} <= copied
    assert all((ROOT / path).exists() for path in copied)


def test_the_service_accepts_the_compose_files_settings_and_only_loopback_is_published():
    text = re.sub(r"\$\{(\w+):\?\}", r"secret-for-the-\1", (ROOT / "deploy/compose.yaml").read_text())
    compose = yaml.safe_load(text)
    ours = compose["services"].pop("mnemoray")
    settings = Settings(**{name.removeprefix(PREFIX).lower(): value for name, value in ours["environment"].items()})
    check_listening(settings, json.loads(re.findall(r"^CMD (.*)", DOCKERFILE, re.M)[0])[-1])
    check_links(settings)
    for url in (settings.database_url, settings.keys_url):
        link, _ = sql_link(settings, "It", with_driver(url.get_secret_value()))
        assert compose["services"][link.host]["environment"]["ROLE_PASSWORD"] == link.password
    assert ours["ports"] == [f"127.0.0.1:{settings.port}:{settings.port}"] and compose["networks"]["stores"]["internal"]
    assert all("ports" not in store and store["networks"] == ["stores"] for store in compose["services"].values())


def test_every_pod_starts_ray_with_the_safe_settings(monkeypatch):
    assert CLUSTER["authOptions"] == {"mode": SAFETY["RAY_AUTH_MODE"]}
    assert CLUSTER["rayVersion"].split(".")[:2] == version("ray").split(".")[:2]
    (system_config,) = shlex.split(CLUSTER["headGroupSpec"]["rayStartParams"]["system-config"])
    assert json.loads(system_config) == {"automatic_object_spilling_enabled": False}
    for group in (CLUSTER["headGroupSpec"], *CLUSTER["workerGroupSpecs"]):
        (container,) = group["template"]["spec"]["containers"]
        environment = IMAGE_ENVIRONMENT | {one["name"]: one.get("value", "") for one in container["env"]}
        assert {name: environment.get(name) for name in SAFETY} == SAFETY | {ONE_NODE_ONLY: None}
        assert group["rayStartParams"]["node-ip-address"] == "$POD_IP" and "POD_IP" in environment
        assert environment["HOME"] == IMAGE_ENVIRONMENT["HOME"]
        assert not any(environment["HOME"].startswith(mount["mountPath"]) for mount in container["volumeMounts"])
        monkeypatch.setattr(os, "environ", environment)
        check_node_links(Settings(), ["10.0.0.1", "10.0.0.2"])
        monkeypatch.undo()


def test_the_ray_service_deploys_the_bundled_config():
    from ray.serve.schema import ServeDeploySchema

    bundled = yaml.safe_load((ROOT / "ray_config.yaml").read_text())
    bundled["http_options"] |= {"host": "0.0.0.0", "port": 8000}
    assert yaml.safe_load(RAY_SERVICE["serveConfigV2"]) == bundled, "Copy the change to deploy/kuberay/rayservice.yaml."
    ServeDeploySchema.model_validate(bundled)


def test_a_node_gets_a_certificate_from_the_ca_for_its_own_address(tmp_path):
    require("openssl")
    ca = trustme.CA()
    ca.cert_pem.write_to_path(tmp_path / "tls.crt")
    ca.private_key_pem.write_to_path(tmp_path / "tls.key")
    script = ROOT / "deploy/kuberay/node-certificate"
    subprocess.run([script, tmp_path, tmp_path, "IP:10.0.0.7,DNS:head"], check=True, capture_output=True)
    issued, issuer = (x509.load_pem_x509_certificate((tmp_path / name).read_bytes()) for name in ("node.pem", "ca.pem"))
    issued.verify_directly_issued_by(issuer)
    names = issued.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {str(name.value) for name in names} == {"localhost", "127.0.0.1", "10.0.0.7", "head"}
    assert not issued.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
