import json
import socket
import ssl

import httpx
import pytest
import trustme

from cluster.settings import Settings
from cluster.tls import check_listening, check_node_links, check_tagger_link
from memory.errors import SetupError
from mnemoray import Mnemoray, MnemorayError
from tests.service import Service, run_cli


@pytest.fixture
def files(tmp_path):
    ca = trustme.CA()
    issued = ca.issue_cert("127.0.0.1", "localhost")
    pems = {"tls_ca": ca.cert_pem, "tls_cert": issued.cert_chain_pems[0], "tls_key": issued.private_key_pem}
    for name, pem in pems.items():
        pem.write_to_path(tmp_path / f"my {name}")
    return {name: tmp_path / f"my {name}" for name in pems}


def handshake(port, context):
    with (
        socket.create_connection(("127.0.0.1", port)) as raw,
        context.wrap_socket(raw, server_hostname="127.0.0.1") as tls,
    ):
        return tls.version()


def test_the_port_speaks_tls_1_3_alone_and_ray_runs_on_tls(files, tmp_path, monkeypatch):
    for name, file in (("SERVER_CERT", "tls_cert"), ("SERVER_KEY", "tls_key"), ("CA_CERT", "tls_ca")):
        monkeypatch.setenv(f"RAY_TLS_{name}", str(files[file]))
    monkeypatch.setenv("RAY_USE_TLS", "1")
    with Service(tmp_path, **files) as service:
        url, context = service.instance.tls_url, ssl.create_default_context(cafile=files["tls_ca"])
        with Mnemoray(url, service.admin_key, tls_ca=files["tls_ca"]) as client:
            assert client.remember("ana", "I live in Porto.").degraded == []
        with pytest.raises(MnemorayError, match="not trusted"):
            Mnemoray(url, service.admin_key).keys()
        with pytest.raises(httpx.TransportError):
            httpx.get(f"{service.url}/healthz", trust_env=False)
        assert json.loads(run_cli("recall", "-u", "ana", "home", "--json", data_dir=service.data_dir).stdout)[
            "memories"
        ]

        (gcs,) = [process for process in service.instance.processes() if process.name() == "gcs_server"]
        gcs_port = next(link.laddr.port for link in gcs.net_connections() if link.status == "LISTEN")
        ray_context = ssl.create_default_context(cafile=files["tls_ca"])
        ray_context.set_alpn_protocols(["h2"])
        ray_context.load_cert_chain(files["tls_cert"], files["tls_key"])
        assert handshake(gcs_port, ray_context).startswith("TLS")

        assert handshake(service.port, context) == "TLSv1.3"
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        with pytest.raises(ssl.SSLError):
            handshake(service.port, context)


def test_listening_beyond_loopback_needs_a_sound_certificate_or_the_operators_word(files):
    with pytest.raises(SetupError, match="MNEMORAY_TLS_CERT"):
        check_listening(Settings(), "0.0.0.0")
    check_listening(Settings(plaintext_hosts="0.0.0.0"), "0.0.0.0")
    check_listening(Settings(**files), "0.0.0.0")
    for bad in ({"tls_key": None}, {"tls_cert": files["tls_ca"]}, {"tls_key": "missing"}):
        with pytest.raises(SetupError, match="MNEMORAY_TLS_KEY"):
            check_listening(Settings(**files | bad), "127.0.0.1")


def test_links_between_nodes_and_to_a_tagger_need_tls_or_naming(monkeypatch):
    nodes = ["a.invalid", "b.invalid"]
    with pytest.raises(SetupError, match="MNEMORAY_TAGGER_URL"):
        check_tagger_link(Settings(tagger_url="http://a.invalid/v1"))
    with pytest.raises(SetupError, match="RAY_USE_TLS"):
        check_node_links(Settings(plaintext_hosts="a.invalid"), nodes)
    check_node_links(Settings(plaintext_hosts="a.invalid,b.invalid"), nodes)
    monkeypatch.setenv("RAY_USE_TLS", "1")
    check_node_links(Settings(), nodes)
    monkeypatch.setenv("RAY_SERVE_ENABLE_HA_PROXY", "1")
    with pytest.raises(SetupError):
        check_node_links(Settings(), nodes)
