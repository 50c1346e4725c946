"""The vault, grants and the master key, through the commands and the client, against the real service."""

import json

import pytest
from typer.testing import CliRunner

from cluster.cli.main import app
from mnemoray import errors


@pytest.fixture
def cli(service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    admin = service.new_tenant_key()

    def run(command, *more, typed="", key=admin):
        settings = {"MNEMORAY_URL": service.url, "MNEMORAY_API_KEY": key}
        result = CliRunner().invoke(app, [*command.split(), *more], typed, settings, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout.strip()

    return run


def test_a_vault_is_filled_rekeyed_opened_and_deleted(cli, tmp_path):
    cli("vault create -u ana --device phone", typed="first phrase\n" * 2)
    assert (tmp_path / "phone").stat().st_mode & 0o077 == 0
    cli("vault put passport -u ana --device phone", typed="first phrase\nK7654321\n")
    cli("vault rekey -u ana --device phone --new-device tablet", typed="first phrase\n")
    cli("vault rekey -u ana --device tablet", typed="first phrase\n" + "second phrase\n" * 2)
    assert "K7654321" in cli("vault open -u ana --device tablet", typed="second phrase\n")
    with pytest.raises(errors.ForbiddenError):
        cli("vault open -u ana --device phone", typed="second phrase\n")
    assert "0 values" in cli("vault remove passport -u ana --device tablet", typed="second phrase\n")
    cli("vault delete -u ana --yes")


def test_a_grant_is_signed_used_listed_and_revoked(cli, tmp_path):
    cli("memories add -u ana", "My doctor prescribed insulin for my diabetes.")
    agent = json.loads(cli("keys create finance --domain finance -u ana --json"))
    for name in ("phone", "agent"):
        (tmp_path / f"{name}.public").write_text(cli("grants new-key", name))
    signer = cli("signers add phone.public -u ana")
    grant = cli("grants add -u ana --key phone --agent-key agent.public --domain health --agent", agent["id"])
    assert "insulin" in cli(f"grants recall {grant} medication --key agent", key=agent["key"])
    assert "used" in cli("grants uses", grant)
    cli("grants revoke", grant)
    cli("signers revoke", signer)
    assert "revoked" in cli("grants list -u ana") and "revoked" in cli("signers list -u ana")


def test_the_master_key_rotates_under_a_running_service(cli, service):
    cli("memories add -u ana", "Keeps bees.")
    before = json.loads(cli("master-key status --json", key=service.admin_key))
    assert json.loads(cli("master-key rotate --json", key=service.admin_key))["rotated_at"] > before["rotated_at"]
    cli("master-key retire", key=service.admin_key)
    assert "Keeps bees." in cli("memories list -u ana")
