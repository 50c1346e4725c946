"""The client and the commands, against the application in this process."""

import json

import httpx
import pytest
from typer.testing import CliRunner

from cluster.cli import entities, policy
from cluster.cli.main import app as cli
from mnemoray import Mnemoray, errors
from mnemoray.wire.entities import state_hash


@pytest.fixture
def memory(web):
    def forward(request):
        headers = {"Content-Type": "application/json"}
        response = web.request(request.method, request.url.raw_path.decode(), content=request.content, headers=headers)
        return httpx.Response(response.status_code, headers=response.headers.items(), content=response.content)

    return Mnemoray("http://127.0.0.1", "the test's own", transport=httpx.MockTransport(forward))


def test_the_client_reaches_entities_and_people(memory):
    orders = [{"type": "order", "id": f"a/{n}", "aliases": [f"kettle {n}"], "state": {"note": None}} for n in range(3)]
    memory.put_entities("ana", orders)
    assert len(list(memory.entities("ana", page_size=2))) == len(list(memory.tenant_entities(type="order"))) == 3
    asked = [{"type": "order", "id": "a/1", "state_hash": state_hash({"note": None})}]
    assert not memory.compare_entities("ana", asked).entities[0].changed
    assert (
        memory.resolve("ana", "kettle 2").entity.id == memory.context("ana", query="kettle 2").entities[0].id == "a/2"
    )
    memory.delete_entity("ana", "order", "a/2")
    with pytest.raises(errors.NotFoundError):
        memory.get_entity("ana", "order", "a/2")
    (relation,) = memory.add_relations("ana", [{"role": "dad", "to": "Tom"}]).relations
    assert memory.find_people("ana", path=["父亲"]).people[0].name == "Tom"
    memory.delete_relation(relation.id)
    assert memory.people("ana").relations == []


def test_the_commands_map_capture_and_resolve(memory, monkeypatch):
    for module in (entities, policy):
        monkeypatch.setattr(module, "connect", lambda *_: memory)

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    run("cdc", "mapping", "put", "-", stdin="tables: {orders: {user: who, entity: {type: order}}}")
    event = {"op": "c", "source": {"table": "orders", "lsn": 1}, "after": {"id": 70, "who": "ana", "status": "paid"}}
    counts = run("cdc", "send", "-", "--json", stdin=f"{json.dumps(event)}\nnull\n")
    assert json.loads(counts) == {"applied": 1, "ignored": 1}
    run("entities", "put", "-u", "ana", "device", "d1", "{}", "--alias", "iPhone 14")
    assert "d1" in run("entities", "resolve", "-u", "ana", "my iphone14")
    assert "No answer" in run("entities", "resolve", "-u", "ana", "my iphone11")
    run("entities", "delete", "-u", "ana", "device", "d1")
    assert run("entities", "list", "-u", "ana").split()[:3] == ["order", "70", "paid"]
    assert "No reports" in run("cdc", "reports") and "Nobody" in run("entities", "people", "-u", "ana")
