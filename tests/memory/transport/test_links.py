"""Every server here is on loopback. The other hosts are only names, which are judged before any connection."""

from contextlib import closing

import pytest
import trustme
from sqlalchemy import literal, select

from memory.errors import SetupError, UnavailableError
from memory.settings import MemorySettings
from memory.stores.opening import open_data
from memory.stores.volatile import Redis
from memory.transport.links import check_links
from mnemoray import Mnemoray, MnemorayError
from tests import servers

CA = trustme.CA()
CERTIFICATE = CA.issue_cert("127.0.0.1")
VERIFIED = "?sslmode=verify-full"


def judge(**settings):
    check_links(settings := MemorySettings(**{"database_url": "postgresql://localhost/db", **settings}))
    open_data(settings).close()


@pytest.mark.parametrize(
    "name, url",
    [
        ("database_url", "postgresql://u:hunter2@far.invalid/db"),
        ("database_url", "postgresql://far.invalid/db?sslmode=require"),
        ("database_url", "postgresql://far.invalid/db?sslmode=verify-ca"),
        ("database_url", "postgresql:///db?host=localhost:5432&host=far.invalid:5432"),
        ("database_url", "postgresql://localhost/db?hostaddr=far.invalid"),
        ("database_url", "mysql://u:hunter2@far.invalid/db"),
        ("redis_url", "redis://:hunter2@far.invalid"),
        ("redis_url", "rediss://far.invalid?ssl_cert_reqs=none"),
        ("milvus_uri", "http://u:hunter2@far.invalid:19530"),
        ("milvus_uri", "tcp://far.invalid:19530"),
    ],
)
def test_plaintext_or_unverified_tls_is_refused_unless_that_host_is_named(name, url):
    for named in ("", "*", "invalid,near.invalid"):
        with pytest.raises(SetupError, match=f"MNEMORAY_{name.upper()} would reach far.invalid .*PLAINTEXT") as refusal:
            judge(**{name: url}, plaintext_hosts=named)
        assert "hunter2" not in str(refusal.value)
    judge(**{name: url}, plaintext_hosts="near.invalid, FAR.invalid")


def test_loopback_sockets_and_verified_links_need_no_naming(monkeypatch):
    judge(database_url="postgresql://[::1]/db", redis_url="redis://127.0.0.2", milvus_uri="/data/milvus.db")
    judge(database_url="postgresql:///db?host=/run/postgresql", redis_url="unix:///run/redis")
    judge(database_url=f"mysql://far.invalid/db{VERIFIED}", redis_url="rediss://far.invalid")
    with pytest.raises(SetupError):
        judge(redis_url="redis://127.0.0.1.invalid")
    monkeypatch.setenv("PGHOST", "far.invalid")
    with pytest.raises(SetupError):
        judge(database_url="postgresql:///db")


def test_the_client_sends_its_key_in_plaintext_only_to_a_named_host():
    with pytest.raises(MnemorayError, match="MNEMORAY_PLAINTEXT_HOSTS"):
        Mnemoray("http://far.invalid", "key")
    Mnemoray("http://far.invalid", "key", plaintext_hosts="far.invalid").close()


def test_a_tenant_cannot_set_a_plaintext_sink_or_endpoint(app):
    """Nothing is sent to a sink until the Keeper runs, and none runs here."""
    targets = [
        {"kind": "webhook", "url": "http://far.invalid/hook", "secret": "A" * 32},
        {"kind": "redis", "url": "redis://far.invalid"},
    ]
    responses = [app.admin.put("/v1/sinks/out", json={"target": target}) for target in targets]
    responses.append(app.admin.put("/v1/business-endpoint", json={"url": "http://far.invalid/check"}))
    assert all(r.status_code == 422 and "MNEMORAY_PLAINTEXT_HOSTS" in r.text for r in responses)


@pytest.fixture
def authorities(tmp_path):
    """The servers' own CA, and a stranger."""
    CA.cert_pem.write_to_path(ours := tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(stranger := tmp_path / "stranger.pem")
    return ours, stranger


@pytest.mark.parametrize("server", [servers.postgres, servers.mysql])
def test_sql_and_redis_serve_over_tls_and_a_wrong_ca_or_name_is_refused(server, new_app, authorities):
    ours, stranger = authorities
    with server(CERTIFICATE) as new_database, servers.redis(CERTIFICATE) as redis_url:
        url = new_database() + VERIFIED
        app = new_app(database_url=url, keys_url=new_database() + VERIFIED, redis_url=redis_url, tls_ca=ours)
        assert app.admin.say("I live in Porto.", session_id="s")["degraded"] == []
        assert "Porto" in app.admin.context()["prompt"] and app.engine.volatile.client.dbsize() > 0
        app.engine.close()
        for host, ca in (("127.0.0.1", stranger), ("127.0.0.1", None), ("localhost", ours)):
            settings = MemorySettings(database_url=url.replace("127.0.0.1", host), tls_ca=ca)
            with closing(open_data(settings)) as database, pytest.raises(UnavailableError) as sql:
                database.row(select(literal(1)))
            with pytest.raises(UnavailableError) as cache:
                Redis(redis_url.replace("127.0.0.1", host), ca).get("owner", "name")
            assert all("certificate" in str(error.value.__cause__).lower() for error in (sql, cache))


def test_a_verified_link_never_falls_back_to_plaintext(new_mysql, new_postgres, authorities):
    for url in (new_mysql(), new_postgres()):
        database = open_data(MemorySettings(database_url=url + VERIFIED, tls_ca=authorities[0]))
        with closing(database), pytest.raises(UnavailableError):
            database.row(select(literal(1)))


def test_milvus_is_reached_over_tls_with_the_private_ca_alone(new_app, authorities, tmp_path, monkeypatch):
    """Lite's own service behind a TLS port stands in for a server."""
    pytest.importorskip("milvus_lite")
    import grpc._server

    from memory.vectors.lite import sharing_lite
    from memory.vectors.milvus import Milvus

    port, start = servers.free_port(), grpc._server._Server.start
    pair = CERTIFICATE.private_key_pem.bytes(), CERTIFICATE.cert_chain_pems[0].bytes()

    def start_with_tls(server):
        server.add_secure_port(f"127.0.0.1:{port}", grpc.ssl_server_credentials([pair]))
        start(server)

    monkeypatch.setattr(grpc._server._Server, "start", start_with_tls)
    with sharing_lite(MemorySettings(milvus_uri=str(tmp_path / "milvus.db")), tmp_path):
        trusted, untrusted = (new_app(milvus_uri=f"https://127.0.0.1:{port}", tls_ca=ca) for ca in authorities)
        with pytest.raises(UnavailableError):
            untrusted.engine.part(Milvus).count("0" * 32)
        assert trusted.engine.part(Milvus).count("0" * 32) == 0
