import re

import pytest

from deployments.guard import is_open
from memory.stores.schema import api_keys
from tests.app import Api


def routes(web):
    for path, operations in web.call("GET", "/openapi.json")["paths"].items():
        if not is_open(path):
            yield from ((method, re.sub(r"\{.*?\}", "0" * 32, path)) for method in operations)


def test_every_route_needs_a_key(web):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic x"}):
        stranger = Api(web.app, headers=headers)
        assert {stranger.request(method, path).status_code for method, path in routes(web)} == {401}
    assert {stranger.get(path).status_code for path in ("/healthz", "/readyz", "/openapi.json", "/docs")} == {200}


def test_a_key_has_only_its_scopes(web):
    (note,) = web.add("I row on Sundays")
    reader, writer = web.with_key(scopes=["read"]), web.with_key(scopes=["write"])
    assert len(reader.memories()) == 1
    refused = [
        reader.delete(f"/v1/memories/{note['id']}"),
        reader.post("/v1/keys", json={}),
        reader.get("/v1/reviews"),
        reader.get("/v1/rules"),
        writer.post("/v1/context", json={"user_id": "ana"}),
        web.post("/v1/tenants", json={"name": "mine"}),
    ]
    assert {(response.status_code, response.json()["code"]) for response in refused} == {(403, "forbidden")}


def test_a_revoked_key_stops_working_and_no_secret_is_listed(web):
    made = web.call("POST", "/v1/keys", {"name": "agent"})
    agent = Api(web.app, headers={"Authorization": f"Bearer {made['key']}"})
    assert agent.memories() == []
    assert made["key"] not in web.get("/v1/keys").text
    web.call("DELETE", f"/v1/keys/{made['id']}")
    assert agent.get("/v1/memories?user_id=ana").status_code == 401


def test_a_tenant_cannot_lock_itself_out_or_revoke_anothers_key(web, shared_app):
    (own,) = web.call("GET", "/v1/keys")["keys"]
    assert web.delete(f"/v1/keys/{own['id']}").status_code == 409
    assert shared_app.tenant().delete(f"/v1/keys/{own['id']}").status_code == 404


def test_a_key_confined_to_one_user_reaches_no_other(web):
    (theirs,) = web.add("Bob's locker code is on a card", user="bob")
    ana = web.with_key(user_id="ana")
    ana.add("I have a green bicycle")
    synced = {"user_id": "ana", "memories": [{"slot": "risk_level", "value": "high", "source": "sync"}]}
    assert ana.post("/v1/memories", json=synced).status_code == 403
    assert ana.post("/v1/recall", json={"user_id": "bob", "query": "locker"}).status_code == 404
    assert ana.get(f"/v1/memories/{theirs['id']}").status_code == 404


def test_a_key_confined_to_domains_never_gets_the_others(web):
    said = web.say("I have type 1 diabetes and I live in Graz.", "My mortgage is 1,400 euros a month.", session_id="s")
    bank = web.with_key(domains=["finance", "general"])
    answers = [
        bank.memories(status="all"),
        bank.recall("diabetes"),
        bank.context(),
        bank.context(query="diabetes", session_id="s"),
        bank.call("GET", "/v1/sessions/s", user_id="ana"),
        bank.say("Please forget that I have type 1 diabetes."),
    ]
    assert "diabetes" not in str(answers)
    assert "mortgage" in str(answers[2])
    (condition,) = [memory for memory in said["memories"] if memory["slot"] == "condition"]
    assert bank.get(f"/v1/memories/{condition['id']}/history").status_code == 404
    assert web.values("condition") == [condition["value"]]


def test_a_masked_number_is_found_exactly_and_shown_whole_only_on_request_with_the_scope(web):
    card, _ = web.add("My travel card is 4012 8888 8888 1881", "My work card is 5555 5555 5555 4444")
    assert "8888" not in card["text"]
    assert web.recall("4012888888881881")[0]["id"] == card["id"]
    path = f"/v1/memories/{card['id']}"
    assert web.with_key(scopes=["read"]).get(path, params={"reveal": True}).status_code == 403
    assert "4012888888881881" in web.call("GET", path, reveal=True)["text"]
    assert "8888" not in web.call("GET", path)["text"]
    assert web.call("GET", f"{path}/history")["history"][-1]["action"] == "revealed"


def test_a_key_that_only_writes_reads_nothing_through_its_answers(web):
    said = "I live in Porto, behind the lighthouse."
    path = f"/v1/memories/{web.add({'text': said, 'slot': 'residence', 'value': 'Porto'})[0]['id']}"
    writer = web.with_key(scopes=["write"])
    refused = [writer.patch(path, json={"tags": []}), writer.post(f"{path}/confirm"), writer.post(f"{path}/restore")]
    assert {response.status_code for response in refused} == {403}
    assert writer.add({"slot": "residence", "value": "Porto"}) == []
    assert [memory["value"] for memory in writer.say("I live in Graz.")["memories"]] == ["Graz"]


def test_a_key_confined_to_domains_cannot_overrule_the_person_or_the_business_system(web):
    web.add({"slot": "risk_level", "value": "low", "source": "sync"})
    tutor = web.with_key(domains=["study"])
    synced = {"user_id": "ana", "memories": [{"slot": "risk_level", "value": "high", "source": "sync"}]}
    assert tutor.post("/v1/memories", json=synced).status_code == 403
    for switch in ({"inference": False}, {"training": True}):
        assert tutor.patch("/v1/user-settings", json={"user_id": "ana", **switch}).status_code == 403
    assert web.values("risk_level") == ["low"]


def test_an_edit_while_the_encoder_is_down_does_not_lower_a_memorys_domain(app):
    fact = {"slot": "residence", "value": "Porto", "domain": "legal"}
    memories = app.admin.add({"text": "The papers are in the desk.", "domain": "legal"}, fact)
    app.encoder.down = True
    for memory, edit in 2 * list(zip(memories, [{"text": "The papers are upstairs."}, {"value": "Graz"}], strict=True)):
        app.admin.call("PATCH", f"/v1/memories/{memory['id']}", edit)
    app.encoder.down = False
    app.run_job("finish")
    assert [memory["domain"] for memory in app.admin.memories()] == ["legal", "legal"]


def edited(app, key, **columns):
    with app.engine.database.transaction() as connection:
        connection.execute(api_keys.update().filter_by(id=key["id"]).values(**columns))
    return Api(app.admin.app, headers={"Authorization": f"Bearer {key['key']}"})


@pytest.mark.parametrize(
    "columns",
    [{"scopes": ["read", "reveal"]}, {"domains": None}, {"user_ref": None}, {"tenant": "default"}, {"id": "f" * 32}],
    ids=lambda columns: next(iter(columns)),
)
def test_a_key_that_was_widened_in_the_database_admits_nobody(web, shared_app, columns):
    fields = {"scopes": ["read"], "domains": ["study"], "user_id": "ana"}
    key, other = (web.call("POST", "/v1/keys", fields) for _ in range(2))
    assert edited(shared_app, key, **columns).get("/v1/me").status_code == 401
    assert edited(shared_app, other, name="renamed").get("/v1/me").status_code == 200


def test_a_revocation_is_not_undone_by_clearing_its_date(web, shared_app):
    key = web.call("POST", "/v1/keys", {})
    web.call("DELETE", f"/v1/keys/{key['id']}")
    assert edited(shared_app, key, revoked_at=None).get("/v1/me").status_code == 401
