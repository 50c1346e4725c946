"""mnemoray import and export, against the application on a socket."""

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from cluster.cli.main import app as cli

MEM0 = [
    {"id": "1", "memory": "Is allergic to peanuts", "user_id": "ana", "created_at": "2024-07-20T01:30:36-07:00"},
    {"id": "2", "memory": "喜欢喝乌龙茶", "user_id": 42, "agent_id": "a", "metadata": {"n": 1}, "categories": ["food"]},
]


@pytest.fixture
def run(url, key, tmp_path):
    def run(name, content, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["import", str(tmp_path / name), "--json", "--url", url, *options]
        result = CliRunner().invoke(cli, arguments, env={"MNEMORAY_API_KEY": key}, catch_exceptions=False)
        report = json.loads(result.stdout)
        assert result.exit_code == bool(report["refused"]) and "Importing" in result.stderr
        return report | {"refused": {row["line"]: row["reason"] for row in report["refused"]}}

    return run


def lines(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)


def test_mem0s_memories_keep_their_times_and_come_once(run, web):
    assert run("a.json", json.dumps({"results": MEM0}))["stored"] == 2
    (ana,) = web.memories()
    assert (ana["text"], ana["said_at"]) == ("Is allergic to peanuts", "2024-07-20T08:30:36Z")
    asked = {"filters": {"user_id": "42", "agent_id": "a", "categories": ["food"]}}
    assert web.call("POST", "/mem0/v3/memories/", asked)["results"][0]["metadata"] == {"n": 1}
    web.call("DELETE", f"/v1/memories/{ana['id']}")
    again = run("b.json", json.dumps([{"memory": "Keeps bees", "user_id": "ana"}, *MEM0]))
    assert (again["stored"], again["duplicate"]) == (1, 2)
    assert [kept["text"] for kept in web.memories()] == ["Keeps bees"]


def test_a_chat_log_is_learned_in_its_own_time_and_bad_lines_are_named(run, web):
    oslo = {"user_id": "ana", "role": "user", "content": "I live in Oslo.", "timestamp": "2025-05-01 09:00", "id": "m"}
    porto = {
        "user_id": "ana",
        "timestamp": 1_700_000_000,
        "messages": [{"role": "human", "content": "I live in Porto."}],
    }
    log = lines(oslo, "{broken", oslo | {"content": "I keep bees."}, oslo | {"role": "narrator"}, "", porto)
    first = run("log.jsonl", log, "--timezone", "Europe/Oslo")
    assert first["stored"] == 2 and list(first["refused"]) == [2, 3, 4]
    before = web.memories(status="all")
    assert {(kept["value"], kept["status"], kept["valid_from"]) for kept in before} == {
        ("Oslo", "active", "2025-05-01T07:00:00Z"),
        ("Porto", "superseded", "2023-11-14T22:13:20Z"),
    }
    again = run("log.jsonl", lines(porto, oslo))
    assert (again["stored"], again["duplicate"]) == (0, 2) and web.memories(status="all") == before


def test_a_profiles_good_cells_are_stored_beside_its_refused_ones(run, web):
    web.add({"slot": "risk_level", "value": "low", "source": "sync"})
    table = "User ID,City,Allergies,Email,Risk level\nana,Porto,nuts; soy,nope,high\n,Oslo,,,\nbob,Rome,N/A,,\n"
    report = run("profiles.csv", table)
    assert report["stored"] == 4 and list(report["refused"]) == [2, 3]
    assert [kept["value"] for kept in web.memories()] == ["low", "Porto", "nuts", "soy"]
    web.say("I live in Leeds now.", user="bob")
    assert run("profiles.csv", table)["stored"] == 0
    assert web.values("residence", "bob") == ["Leeds"]


def test_an_exported_spreadsheet_has_no_formula_and_imports_as_it_was(run, web, url, key, tmp_path, shared_app):
    texts = ["=HYPERLINK(1)", "+1 for tea", "@ana", "-5 degrees;=1+1", "'=quoted", '张三, "hi"\n=2']
    web.add(*texts, {"slot": "name", "value": "=Ana"}, user="=ana")
    arguments = ["export", "--user", "=ana", "-o", str(tmp_path / "out.csv"), "--url", url]
    assert CliRunner().invoke(cli, arguments, env={"MNEMORAY_API_KEY": key}).exit_code == 0
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(content.decode()), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert run("in.csv", content.replace(b"'=ana", b"'=twin"))["stored"] == 7
    ours, twins = ({(m["text"], m["value"], m["valid_from"]) for m in web.memories(user)} for user in ("=ana", "=twin"))
    assert ours == twins


def test_an_old_file_does_not_bring_back_an_erased_person(run, web, shared_app):
    rows = [*MEM0, {"memory": "Keeps bees", "user_id": "ana"}]
    run("a.jsonl", lines(*rows))
    web.call("POST", "/v1/erasures", {"user_id": "ana"})
    shared_app.run_job("erasure")
    since = {"memory": "Is back", "user_id": "ana", "created_at": "2199-01-01"}
    report = run("a.jsonl", lines(*rows, since))
    assert list(report["refused"]) == [1, 3] and "--include-erased" in report["refused"][1]
    assert [kept["text"] for kept in web.memories()] == ["Is back"]
    assert run("a.jsonl", lines(*rows), "--include-erased")["stored"] == 2


def test_a_memory_of_mem0s_lasts_through_its_expiration_date(run, web):
    run("a.jsonl", lines(MEM0[0] | {"expiration_date": "2150-06-30"}, MEM0[1] | {"expiration_date": "9999-12-31"}))
    assert [kept["expires_at"] for kept in web.memories()] == ["2150-07-01T00:00:00Z"]
    assert len(web.memories("42")) == 1
