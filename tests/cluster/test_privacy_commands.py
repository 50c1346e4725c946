"""Erasure, sinks, the audit chain, export and backup, from the command line against the real service."""

import json

from tests.memory.events.receiver import receiver
from tests.servers import wait_until
from tests.service import run_cli


def test_a_person_is_exported_erased_and_imported_with_proof(service, tmp_path):
    key = service.new_tenant_key()

    def cli(*arguments):
        result = run_cli(*arguments, data_dir=service.data_dir, api_key=key)
        assert result.returncode == 0, result.stderr
        return result.stdout

    with service.http(key) as http, receiver(http, types=["erasure.*"]) as regulator:
        cli("memories", "add", "-u", "张三丰", "Keeps bees.")
        cli("export", "-u", "张三丰", "-o", tmp_path / "export.json")
        (tmp_path / "checkpoint.json").write_text(cli("audit", "checkpoint"))
        cli("backup", tmp_path / "saved")
        erasure = json.loads(cli("erase", "-u", "张三丰", "--yes", "--wait", "--json"))
        assert "signed off" in cli("erasures", "sign-off", erasure["id"], "--reviewer", "法务部")
        receipt = json.loads(cli("erasures", "receipt", erasure["id"], "--pdf", tmp_path / "receipt.pdf"))
        wait_until(lambda: receipt in [event["data"] for event in regulator.events], 60)
    assert (tmp_path / "receipt.pdf").read_bytes().startswith(b"%PDF")
    assert cli("audit", "verify", "--checkpoint", tmp_path / "checkpoint.json").startswith("Intact")
    assert "张三丰" not in service.log.read_text()
    cli("import", tmp_path / "export.json")
    assert "Keeps bees." in cli("memories", "list", "-u", "张三丰")
    assert "second" in cli("sinks", "webhook", "second", f"{service.url}/healthz", "--type", "none")
    cli("sinks", "remove", "hook")
    assert [sink["name"] for sink in json.loads(cli("sinks", "list", "--json"))["sinks"]] == ["second"]
