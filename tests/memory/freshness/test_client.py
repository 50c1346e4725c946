"""The client's calls and the commands, against the application in this process."""

import json

import httpx
import pytest
from typer.testing import CliRunner

from cluster.cli.main import app as cli
from mnemoray import Mnemoray
from tests.app import ADMIN_KEY
from tests.memory.timeline import later


@pytest.fixture
def memory(app):
    def forward(request):
        sent = app.admin.request(
            request.method, str(request.url), content=request.content, headers=dict(request.headers)
        )
        return httpx.Response(sent.status_code, content=sent.content)

    return Mnemoray("http://localhost", ADMIN_KEY, transport=httpx.MockTransport(forward))


def test_the_client_takes_a_visitor_through_sign_in(memory):
    visitor, other = memory.visit(fingerprint={"language": "pt"}), memory.visit()
    events = [{"intent": "gym", "timestamp": f"2026-03-0{day}T20:00"} for day in (1, 2, 3)]
    assert memory.add_events(visitor.user_id, events, timezone="Asia/Tokyo").stored == 3
    assert [memory.verify_device(v.visitor_token, "ana").shared_user_id for v in (visitor, other)] == [None, None]
    memory.unlink_device(other.visitor_token)
    assert not memory.device_affinity(visitor.visitor_token, other.visitor_token).verified
    assert memory.sign_in(visitor.visitor_token, "a/b").events == len(list(memory.past_events("a/b", page_size=2))) == 3
    assert memory.user_settings("a/b").timezone == "Asia/Tokyo" and memory.build_clusters().clusters == 0
    for _ in range(3):
        memory.remember("a/b", [{"role": "user", "content": "What time is it in Tokyo?"}])
    memory.dismiss_shortcut(memory.shortcuts("a/b").shortcuts[0].id)
    assert memory.shortcuts("a/b").shortcuts == []


def test_the_commands_restore_confirm_and_report(app, memory, monkeypatch):
    def run(command):
        result = CliRunner().invoke(cli, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    monkeypatch.setattr("cluster.cli.freshness.connect", lambda *_: memory)
    (jazz,) = app.admin.add({"slot": "likes", "value": "jazz"})
    assert "new" in run("freshness digest -u ana") and "No memories" in run("freshness habits -u ana")
    later(app, 181, "expiry")
    assert json.loads(run("freshness export -u ana"))["id"] == jazz["id"]
    assert "jazz" in run(f"freshness restore {jazz['id']}")
    assert "likes = soul" in run(f"freshness confirm {jazz['id']} --value soul")
    assert run("freshness health -u ana").split()[:2] == ["active", "1"]
    assert run("freshness settings -u ana --no-inference").split()[:2] == ["inference", "False"]
    run("trials start pet")
    assert "too few outcomes" in run("trials report")
    assert {memory.report_outcome(f"user {n}", True).served["pet"] for n in range(25)} == {True, False}
    run("trials end pet")
    assert "+0.0%" in run("trials report")
