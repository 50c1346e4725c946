import hashlib
import json

import pytest

from mnemoray.wire.entities import state_hash


def test_the_hash_is_of_the_canonical_state(things):
    first = things.put("order", "A1", status="paid", total=2.0, note="耳机")
    assert first["state_hash"] == hashlib.sha256('{"note":"耳机","status":"paid","total":2}'.encode()).hexdigest()
    assert first["changed"] and not things.put("order", "A1", total=2, note="耳机", status="paid")["changed"]
    assert things.put("order", "A1", status="shipped")["changed"]


def test_hashes_alone_tell_which_changed(web, things):
    things.put("order", "same", status="paid")
    things.put("order", "moved", status="shipped")
    asked = [{"type": "order", "id": id, "state_hash": state_hash({"status": "paid"})} for id in ("same", "moved", "x")]
    answer = web.call("POST", "/v1/entities/compare", {"user_id": "ana", "entities": asked})["entities"]
    assert [one["changed"] for one in answer] == [False, True, True]


def test_a_repeat_writes_nothing_and_keeps_the_aliases(app, things_of):
    things = things_of(app.admin)
    things.put("device", "d", "my reader", model="Kindle")
    caller = app.engine.keys.authenticate("an admin key for tests")
    revision = app.engine.users.find(caller, "ana").revision
    things.put("device", "d", model="Kindle")
    assert app.engine.users.find(caller, "ana").revision == revision
    things.put("device", "d", model="Kindle 2")
    assert things_of(app.replica().admin).all()[0]["aliases"] == ["my reader"]


def test_an_older_state_does_not_replace_a_newer(things):
    things.put("order", "A1", updated_at="2025-03-02T00:00:00Z", status="delivered")
    assert not things.put("order", "A1", updated_at="2025-03-01T00:00:00Z", status="paid")["changed"]
    assert things.states() == {"A1": {"status": "delivered"}}


def test_status_and_last_update_are_queried_page_by_page(new_app, new_database, things_of):
    web = new_app(database_url=new_database()).tenant()
    things = things_of(web)
    for day in range(1, 7):
        things.put(
            "order", f"o{day}", updated_at=f"2025-03-0{(day + 1) // 2}", status="In Transit" if day > 1 else "paid"
        )
    things.put("order", "theirs", user="bob", updated_at="2025-03-01", status="in_transit")
    things.delete("order", "o6")
    query = {"user_id": "ana", "status": "in-transit", "limit": 2}
    first = web.call("GET", "/v1/entities", **query)
    second = web.call("GET", "/v1/entities", **query, cursor=first["next_cursor"])
    ids = [entity["id"] for entity in first["entities"] + second["entities"]]
    assert (ids[0], sorted(ids), second["next_cursor"]) == ("o5", ["o2", "o3", "o4", "o5"], None)
    stuck = web.call("GET", "/v1/entities/all", status="in transit", updated_before="2025-03-02")["entities"]
    assert {(entity["user_id"], entity["id"]) for entity in stuck} == {("ana", "o2"), ("bob", "theirs")}


def test_secrets_and_numbers_are_masked_and_nothing_is_readable_on_disk(app, things_of):
    things = things_of(app.admin)
    state = {"card": 4111111111111111, "login": {"wifi_password": "hunter2!xyz"}, "status": "zebrafish"}
    things.put("device", "quokka", "card 4111 1111 1111 1111", **state)
    shown = json.dumps([things.all(), app.admin.context(query="quokka")])
    assert "****1111" in shown and "4111" not in shown and "hunter2" not in shown
    files = b"".join(path.read_bytes() for path in app.settings.data_dir.rglob("*") if path.is_file())
    assert b"entity_index" in files and b"quokka" not in files and b"zebrafish" not in files


def test_a_large_state_keeps_a_small_summary_with_its_status(things):
    things.put("order", "big", lines=[{"sku": f"item {n}"} for n in range(3000)], status="paid", snowflake=2**70)
    (entity,) = things.all()
    assert entity["partial"] and entity["status"] == "paid" and len(json.dumps(entity["state"])) < 5000


@pytest.mark.parametrize(
    ("entity", "fault"),
    [
        ('{"type": "oder", "id": "1", "state": {}}', "must be one of order"),
        ('{"type": "order", "id": "1", "state": {"n": NaN}}', "finite"),
        ('{"type": "order", "id": "1", "state": {"n": "\\ud800"}}', "Unicode"),
        ('{"type": "order", "id": "1", "state": {"n": ' + "[" * 50 + "]" * 50 + "}}", "deep"),
        ('{"type": "order", "id": "1", "state": {"n": "' + "x" * 300_000 + '"}}', "KiB"),
    ],
    ids=range(5),
)
def test_one_bad_entity_refuses_the_request(web, things, entity, fault):
    body = '{"user_id": "ana", "entities": [{"type": "order", "id": "0", "state": {}}, ' + entity + "]}"
    response = web.post("/v1/entities", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422 and fault in response.text and things.all() == []


def test_a_tenant_declares_its_own_types(web, things):
    document = "policy: {words: [insurance policy, 保单], domain: finance, critical: true, closed: [lapsed]}"
    web.call("PUT", "/v1/entity-types", {"document": document})
    assert web.put("/v1/entity-types", json={"document": "policy: {wrods: [x]}"}).status_code == 422
    things.put("policy", "P-1", status="active")
    assert things.meant("我的保单") == "P-1" and web.context()["entities"][0]["domain"] == "finance"


def test_a_confined_key_reaches_no_other_domain_or_user(web, things, things_of, shared_app):
    things.put("ticket", "T1", "insulin pump", domain="health", status="open")
    things.put("ticket", "T1", status="pending")
    shop = things_of(web.with_key(scopes=["read", "write"], domains=["general"]))
    assert shop.all() == shop.resolve("insulin pump")["candidates"] == shop.web.context(query="T1")["entities"] == []
    name = {"user_id": "ana", "type": "ticket", "id": "T1"}
    assert (
        shop.web.get("/v1/entity", params=name).status_code
        == shop.web.delete("/v1/entity", params=name).status_code
        == 404
    )
    overwrite = {"user_id": "ana", "entities": [{"type": "ticket", "id": "T1", "state": {}, "domain": "general"}]}
    assert shop.web.post("/v1/entities", json=overwrite).status_code == 403
    assert web.with_key(scopes=["read"], user_id="bob").get("/v1/entity", params=name).status_code == 404
    assert shared_app.tenant().call("GET", "/v1/entities/all")["entities"] == things.all("bob") == []
