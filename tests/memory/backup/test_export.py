import json

import pytest

from tests.memory.erasure.steps import texts

CARD = "4111111111111111"
EVENT = {"intent": "check_balance", "timestamp": "2026-03-02T09:00:00+09:00"}


@pytest.fixture
def full(web):
    web.add({"slot": "residence", "value": "Bergen", "valid_from": "2020-01-01T00:00:00Z"})
    web.add({"slot": "residence", "value": "Porto"}, f"My card is {CARD}.", "我对花生过敏。")
    web.call("POST", "/v1/events", {"user_id": "ana", "events": [EVENT]})
    return web


def export(web, user="ana", **params):
    return web.call("GET", "/v1/export", user_id=user, **params)


def send(web, document, user="copy"):
    return web.post("/v1/import", json={"user_id": user, "export": document})


def test_an_import_gives_the_same_person_in_another_tenant(full, shared_app):
    document, other = export(full, reveal=True), shared_app.tenant()
    assert send(other, document).json() == {"records": len(document["records"]) - 1, "events": 1}
    assert send(other, document).json() == {"records": 0, "events": 0}
    again = export(other, "copy", reveal=True)
    assert [m | {"id": ""} for m in again["memories"]] == [m | {"id": ""} for m in document["memories"]]
    assert again["events"] == document["events"] and other.values("residence", "copy") == ["Porto"]
    assert other.recall("peanut allergy", "copy")[0]["text"] == "我对花生过敏。"
    assert export(full, reveal=True)["memories"] == document["memories"]


def test_imported_entities_are_resolved_and_indexed(web):
    order = {"type": "order", "id": "A-17", "aliases": ["the blue kettle"], "state": {"status": "shipped"}}
    web.call("POST", "/v1/entities", {"user_id": "ana", "entities": [order]})
    assert send(web, export(web)).is_success
    assert web.call("POST", "/v1/resolve", {"user_id": "copy", "text": "the blue kettle"})["entity"]["id"] == "A-17"
    assert {entity["user_id"] for entity in web.call("GET", "/v1/entities/all", type="order")["entities"]} == {
        "ana",
        "copy",
    }


def test_numbers_are_whole_only_with_the_reveal_scope_and_each_export_is_audited(full):
    agent = full.with_key()
    assert CARD not in json.dumps(export(agent))
    assert agent.get("/v1/export", params={"user_id": "ana", "reveal": True}).status_code == 403
    whole = export(full, reveal=True)
    assert f"My card is {CARD}." in [memory["text"] for memory in whole["memories"]]
    assert [e["action"] for e in whole["history"] if e["trigger"] == "export"] == ["exported", "exported whole"]


def test_narrower_keys_are_refused_and_a_stranger_is_empty(full):
    assert full.with_key(domains=["health"]).get("/v1/export", params={"user_id": "ana"}).status_code == 403
    assert full.with_key(user_id="bob").get("/v1/export", params={"user_id": "ana"}).status_code == 404
    assert send(full.with_key(), export(full)).status_code == 403
    assert export(full, "nobody")["records"] == []


def test_an_import_never_mixes_with_memories_that_are_there(full):
    full.add("Keeps bees.", user="copy")
    assert send(full, export(full)).status_code == 409 and texts(full, "copy") == ["Keeps bees."]


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("statement", {"type": "unknown"}),
        ("statement", {"id": "f" * 32}),
        ("statement", {"said_at": "2026-03-02T09:00:00"}),
        ("statement", {"text": f"My card is {CARD}."}),
        ("fact", {"evidence": []}),
        ("fact", {"slot": "shoe_size"}),
        ("profile", {"timezone": "Mars/Olympus"}),
    ],
)
def test_a_damaged_export_is_refused_whole(full, kind, damage):
    document = export(full)
    next(record for record in document["records"] if record["type"] == kind).update(damage)
    assert send(full, document).status_code == 422 and texts(full, "copy") == []


def test_an_imported_shortcut_still_goes_at_the_next_deletion(web):
    web.add("Prefers aisle seats.")
    for _ in range(3):
        web.say("What is my account balance?")
    send(web, export(web))
    assert len(web.call("GET", "/v1/shortcuts", user_id="copy")["shortcuts"]) == 1
    web.call("DELETE", f"/v1/memories/{web.memories('copy')[0]['id']}")
    assert web.call("GET", "/v1/shortcuts", user_id="copy")["shortcuts"] == []


def test_an_export_has_the_persons_own_samples_until_they_delete_words(web):
    (note,) = web.add("Keeps bees.")
    samples = [{"text": f"{user} lost a card", "intent": "lost", "user_id": user} for user in ("ana", "bob")]
    dialogue = {"turns": ["Hello", "My bill is wrong"], "starts": [1], "user_id": "ana"}
    web.call("POST", "/v1/training/samples", {"samples": samples, "dialogues": [dialogue]})
    document = export(web)
    assert [sample["text"] for sample in document["samples"]] == ["ana lost a card"]
    assert document["dialogues"][0]["turns"] == dialogue["turns"] and send(web, document).is_success
    web.call("DELETE", f"/v1/memories/{note['id']}")
    assert export(web)["samples"] == []
