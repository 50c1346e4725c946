"""What `mnemoray node` refuses before Ray starts."""

import pytest

from cluster.membership import Membership, check_membership, exported
from cluster.settings import Settings
from memory.errors import SetupError
from tests.servers import free_port

SHARED = {
    "database_url": "postgresql://db",
    "keys_url": "postgresql://keys",
    "api_key": "a" * 32,
    "master_key": "m" * 32,
    "artifacts_uri": "artifacts",
}


@pytest.mark.parametrize(
    ("address", "head", "changes", "token", "fix"),
    [
        ("127.0.0.1", None, {"keys_url": None, "master_key": None}, "t" * 32, "KEYS_URL, MNEMORAY_MASTER_KEY"),
        ("127.0.0.1", None, {}, "short", "RAY_AUTH_TOKEN"),
        ("0.0.0.0", None, {}, "t" * 32, "IPv4 address"),
        ("127.0.0.1", "10.0.0.1", {}, "t" * 32, "--address"),
        ("10.0.0.2", "10.0.0.1", {}, "t" * 32, "RAY_USE_TLS"),
        ("127.0.0.1", "127.0.0.1", {}, "t" * 32, "No head answers"),
    ],
)
def test_a_node_that_would_be_unsafe_or_useless_is_refused_with_the_fix(
    monkeypatch, address, head, changes, token, fix
):
    monkeypatch.setenv("RAY_AUTH_TOKEN", token)
    monkeypatch.delenv("RAY_USE_TLS", raising=False)
    with pytest.raises(SetupError, match=fix):
        check_membership(Settings(**SHARED | changes), Membership(address, head, free_port(), free_port()))


def test_ray_is_given_paths_in_full(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = exported(Settings(**SHARED, tls_ca="ca.pem"))
    assert variables["MNEMORAY_ARTIFACTS_URI"] == str(tmp_path / "artifacts")
    assert variables["MNEMORAY_TLS_CA"] == str(tmp_path / "ca.pem")
    assert "MNEMORAY_MASTER_KEY" not in variables  # its text form is a row of stars
