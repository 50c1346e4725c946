"""The commands that call a running server."""

import json
import subprocess
import sys

import pytest

from tests.service import run_cli


@pytest.fixture
def cli(service):
    key = service.new_tenant_key()

    def run(*arguments):
        result = run_cli(*arguments, data_dir=service.data_dir, api_key=key)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


def test_what_is_remembered_is_recalled_and_in_the_context(cli):
    assert cli("remember", "-u", "张三", "I live in Porto.", "--json")["messages"][0]["outcome"] == "stored"
    assert "Porto" in cli("recall", "-u", "张三", "Where do I live?")
    assert "Porto" in cli("context", "-u", "张三")


def test_a_memory_is_added_edited_traced_and_deleted(cli):
    id = cli("memories", "add", "-u", "ana", "Prefers aisle seats.", "--json")["memories"][0]["id"]
    edited = cli("memories", "edit", id, "--text", "Prefers window seats.", "--json")
    assert "window" in cli("memories", "get", edited["id"])
    assert cli("memories", "history", edited["id"], "--json")["history"]
    cli("memories", "delete", edited["id"])
    assert cli("memories", "list", "-u", "ana") == "No memories.\n"


def test_a_users_text_cannot_drive_the_terminal(cli):
    text = "[red]a[/red] \x1b[2J \x9b1m \u202e\nb"
    cli("memories", "add", "-u", "ana", text)
    assert '"[red]a[/red] \\u001b[2J \\u009b1m \\u202e\\nb"' in cli("memories", "list", "-u", "ana")
    assert cli("memories", "list", "-u", "ana", "--json")["memories"][0]["text"] == text


def test_a_revoked_key_is_refused_in_one_line(cli, service):
    key = cli("keys", "create", "reader", "--scope", "read", "--json")
    assert "reader" in cli("keys", "list")
    cli("keys", "revoke", key["id"])
    result = run_cli("recall", "-u", "ana", "home", url=service.url, api_key=key["key"])
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_slots_go_up_and_come_back(cli, tmp_path):
    (tmp_path / "slots.yaml").write_text("shoe_size: {description: a shoe size}\n")
    assert cli("slots", "put", tmp_path / "slots.yaml", "--json")["version"] == 1
    assert "shoe_size" in cli("slots", "get")
    assert cli("rules", "get", "--json")["version"] == 0
    assert cli("reviews", "list", "--json") == {"reviews": []}


def test_the_local_server_and_its_key_are_found_in_the_data_folder(service):
    assert "admin" in run_cli("keys", "list", "--data-dir", service.data_dir).stdout


def test_the_local_key_is_not_sent_to_another_server(service):
    result = run_cli("keys", "list", "--data-dir", service.data_dir, "--url", f"{service.url}/elsewhere")
    assert "set MNEMORAY_API_KEY" in result.stderr


def test_without_a_server_the_fix_is_named(tmp_path):
    assert "mnemoray up" in run_cli("context", "-u", "ana", data_dir=tmp_path).stderr


def test_the_cli_starts_without_the_heavy_libraries():
    code = "import sys, cluster.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"ray", "torch", "numpy", "sqlalchemy", "fastapi"} & set(loaded)
