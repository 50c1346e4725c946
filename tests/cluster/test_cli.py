"""The commands that call a running server."""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
import typer
from typer.testing import CliRunner

import cluster.cli
from cluster.cli import main
from tests.service import environment, run_cli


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
    assert "user.residence = Oslo" in cli("extract", "I live in Oslo.")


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
    (tmp_path / "slots.yaml").write_text("shoe_size: {description: a shoe size}\n", "utf-16")  # as PowerShell saves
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


def test_a_call_loads_neither_heavy_libraries_nor_other_commands(tmp_path):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from cluster.cli.main import main; main()"
    command = [sys.executable, "-c", code, "recall", "-u", "ana", "home"]
    ran = subprocess.run(command, env=environment(data_dir=tmp_path), capture_output=True, text=True)
    heavy = {"ray", "torch", "numpy", "sqlalchemy", "fastapi", "rich", "cluster.cli.keys", "mnemoray.wire.training"}
    assert {"cluster.cli.conversation"} == {"cluster.cli.conversation", *heavy} & set(ran.stdout.split())


def test_every_command_is_listed_in_the_entry_point():
    written = {
        f"{module.name}.{name}": tuple(typer.main.get_group(value).commands)
        for module in pkgutil.iter_modules(cluster.cli.__path__)
        for name, value in vars(import_module(f"cluster.cli.{module.name}")).items()
        if isinstance(value, typer.Typer) and value is not main.app
    }
    assert {place: set(names) for place, names in written.items() if place not in main.GROUPS.values()} == {
        place: set(names) for place, names in main.COMMANDS.items()
    }
    assert "Did you mean 'recall'?" in CliRunner().invoke(main.app, ["recal"]).output
