"""What a running service exposes, and how `up` refuses to start."""

import socket
import stat
from ipaddress import ip_address
from uuid import uuid4

import grpc
import httpx
import pytest
import yaml

from cluster.ports import claim_port
from cluster.serve_config import BUNDLED
from memory.errors import SetupError
from tests.servers import free_port
from tests.service import run_cli


def listening(service):
    connections = (c for process in service.instance.processes() for c in process.net_connections("inet"))
    return {c.laddr for c in connections if c.status == "LISTEN" or c.type == socket.SOCK_DGRAM}


def is_loopback(host):
    address = ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def refuses_a_stranger(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).status_code in (401, 403)
    except httpx.TransportError:  # it does not speak HTTP/1, so it is a replica's gRPC port
        pass
    with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        with pytest.raises(grpc.RpcError) as refusal:
            channel.unary_unary("/ray.serve.ASGIService/HandleRequest")(b"", timeout=30)
        return refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_every_port_is_on_loopback_or_refuses_a_caller_without_a_credential(service):
    addresses = listening(service)
    assert ("127.0.0.1", service.port) in addresses
    assert [a for a in addresses if not is_loopback(a.ip) and not refuses_a_stranger(a.port)] == []


def files_holding(text, service):
    files = [service.log, *service.data_dir.rglob("*"), *service.instance.folder.rglob("*")]
    return {file.name for file in files if file.is_file() and text.encode() in file.read_bytes()}


def test_neither_what_was_said_nor_who_said_it_is_in_any_file(service, api):
    marker, user = "Zyxqwvellington", f"user{uuid4().hex}"
    said = {"user_id": user, "messages": [{"role": "user", "content": f"I live in {marker}."}]}
    assert marker in api.post("/v1/remember", json=said).text
    assert marker in api.get("/v1/memories", params={"user_id": user}).text
    assert marker in api.post("/v1/recall", json={"user_id": user, "query": marker, "rerank": True}).text
    assert marker in api.post("/v1/context", json={"user_id": user, "query": marker}).text
    assert api.post("/v1/remember", json={**said, "timezone": marker}).status_code == 422
    assert api.get("/v1/nowhere", params={"user_id": user}).status_code == 404

    planted = [service.data_dir / "planted-1", service.instance.folder / "ray/session_latest/logs/planted-2"]
    for file in planted:
        file.write_text(f"{marker} {user}")
    found = [files_holding(text, service) for text in (marker, user)]
    for file in planted:
        file.unlink()

    assert found == [{"planted-1", "planted-2"}] * 2
    assert not files_holding(marker.lower(), service)


def test_only_the_owner_can_read_the_data_the_key_and_rays_files(service):
    paths = [service.data_dir, service.data_dir / "api_key", service.instance.folder]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o700]


def refusal(*arguments, **settings):
    result = run_cli(*arguments, **settings)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def test_a_taken_port_is_named_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refusal("up", "--port", port, data_dir=tmp_path)


def test_a_port_is_taken_as_soon_as_a_start_begins():
    port = free_port()
    with claim_port("127.0.0.1", port), pytest.raises(SetupError), claim_port("127.0.0.1", port):
        pass


@pytest.mark.parametrize("command", ["up", "reindex"])
def test_a_locked_data_folder_is_named_in_one_line_and_its_server_is_spared(service, command):
    assert f"{service.data_dir} is locked" in refusal(command, data_dir=service.data_dir, port=free_port())
    assert httpx.get(f"{service.url}/readyz", trust_env=False).status_code == 200
    assert (service.data_dir / "server.json").exists()


def test_a_bad_setting_is_named_and_not_echoed(tmp_path):
    line = refusal("up", data_dir=tmp_path, master_key="hunter2")
    assert "MNEMORAY_MASTER_KEY" in line and "hunter2" not in line


def test_embedded_stores_refuse_a_second_gateway(tmp_path):
    config = yaml.safe_load(BUNDLED.read_text())
    config["applications"][0]["deployments"][0]["num_replicas"] = 2
    (tmp_path / "two.yaml").write_text(yaml.safe_dump(config))
    assert "MNEMORAY_REDIS_URL" in refusal("up", "--config", tmp_path / "two.yaml", data_dir=tmp_path)
