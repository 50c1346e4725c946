import json

import pytest


@pytest.mark.parametrize(
    ("said", "phrase", "later"),
    [
        ("Can you check last month's expense report?", "last month's expense report", "that report"),
        ("I submitted last month's expense report.", "last month's expense report", "那张单子"),
        ("帮我查一下上个月的报销单", "上个月的报销单", "那张单子批了吗"),
        ("Where is the expense report from last month?", "expense report from last month", "that report"),
        ("我上个月提交的报销单到哪一步了", "上个月提交的报销单", "那个报销单"),
        ("Where is my visa application?", "visa application", "is that form done?"),
    ],
)
def test_a_later_conversation_can_point_back(web, things, said, phrase, later):
    web.say(said, session_id="one")
    assert things.resolve(later)["anchor"]["text"] == phrase
    assert phrase in web.context(query=later, session_id="two")["prompt"]
    assert things.resolve("that contract")["anchor"] is things.resolve(later, user="bob")["anchor"] is None


@pytest.mark.parametrize(
    "said", ["What is an expense report?", "Read me today's weather report", "the other report", "Call my friend Bill"]
)
def test_talk_of_no_particular_paper_leaves_no_anchor(web, things, said):
    web.say(said)
    assert things.anchors() == []


def test_an_anchor_picks_among_entities_and_goes_with_its_own(web, things):
    things.put("order", "A-1001", status="paid")
    things.put("order", "A-1002", status="paid")
    assert things.meant("that order") is None
    web.say("Where is order A-1001?")
    assert things.meant("that order") == things.meant("那张单子") == "A-1001"
    assert things.meant("that order A-1002") == "A-1002" and things.meant("that order 77777") is None
    assert [entity["id"] for entity in web.context(query="cancel that order")["entities"]] == ["A-1001"]
    things.delete("order", "A-1001")
    assert things.anchors(status="all") == []


def test_two_mentions_tie_unless_one_is_clearly_later(app, things_of):
    things = things_of(app.admin)
    app.admin.say("Can you find my sales report?", "Can you find my audit report?")
    tie = things.resolve("that report")
    assert tie["anchor"] is None and len(tie["anchors"]) == 2
    assert things.resolve("that audit report")["anchor"]["text"] == "audit report"
    app.clock.advance(hours=3)
    app.admin.say("Is my sales report ready?")
    assert things.resolve("that report")["anchor"]["text"] == "sales report" and len(things.anchors()) == 2


def test_an_anchor_weighs_less_once_stale_and_is_archived_when_idle(app, things_of):
    things = things_of(app.admin)
    app.admin.say("Can you check last month's expense report?")
    assert things.resolve("that report")["anchor"]["confidence"] > 0.95
    app.clock.advance(days=20)
    assert things.resolve("that report")["anchor"]["confidence"] < 0.85
    app.admin.say("Has that report been approved?")
    app.clock.advance(days=20)
    app.run_job("anchors")
    assert things.resolve("that report")["anchor"]
    app.clock.advance(days=11)
    assert things.resolve("that report")["anchor"] is None
    app.run_job("anchors")
    assert things.anchors() == [] and len(things.anchors(status="archived")) == 1


def test_a_vague_message_is_admitted_only_when_its_reference_is_settled(app, things_of, monkeypatch):
    from mnemoray.wire.inference import Reading

    app.admin.say("Can you check last month's expense report?")
    monkeypatch.setattr(app.tagger, "tag", lambda *_: [Reading("vague", [], "test")], raising=False)
    said = app.admin.say("that report is the wrong one")
    assert said["messages"][0]["outcome"] == "stored"
    assert said["memories"][0]["details"]["anchor"] == things_of(app.admin).anchors()[0]["id"]
    assert app.admin.say("that contract is the wrong one")["messages"][0]["reason"] == "unresolved_reference"
    app.clock.advance(days=10)
    assert app.admin.say("that report again")["messages"][0]["reason"] == "unresolved_reference"


def test_an_anchor_is_fetched_and_deleted_as_a_memory(web, things):
    web.say("Can you check last month's expense report?", session_id="one")
    path = f"/v1/memories/{things.anchors()[0]['id']}"
    assert web.call("GET", path)["kind"] == "anchor" and web.call("GET", f"{path}/history")["history"]
    assert web.patch(path, json={"text": "x"}).status_code == 422
    web.call("DELETE", path)
    assert "expense" not in json.dumps([things.resolve("that report"), web.context(session_id="one")])


def test_an_anchor_loses_its_words_with_its_statement(web, things):
    web.say("I finally submitted my divorce application after a long fight with my lawyer.")
    assert things.anchors()
    for memory in web.memories(status="all"):
        if memory["kind"] != "anchor":
            web.delete(f"/v1/memories/{memory['id']}")
    assert things.anchors(status="all") == []


def test_forgetting_removes_an_anchor(web, things):
    web.say("Can you find my audit report?")
    web.say("Please forget about my audit report.")
    assert things.anchors(status="all") == []


def test_an_anchor_is_as_sensitive_as_its_entity(web, things, things_of):
    things.put("order", "A-1001", status="paid")
    web.say("Where is order A-1001?")
    things.put("order", "A-1001", domain="health", status="paid")
    confined = things_of(web.with_key(scopes=["read"], domains=["general", "finance", "work"]))
    assert things.anchors() and confined.anchors() == [] and "A-1001" not in json.dumps(confined.resolve("that order"))


def test_an_anchor_does_not_lead_a_confined_key_to_an_entity_of_another_domain(web):
    phone = {"type": "device", "id": "D-77", "aliases": ["iPhone 14"], "domain": "finance", "state": {"loan": "due"}}
    web.call("POST", "/v1/entities", {"user_id": "ana", "entities": [phone]})
    web.say("I am allergic to peanuts, and I track my insulin doses on my iPhone 14.")
    asked, doctor = {"user_id": "ana", "text": "that phone"}, web.with_key(domains=["health"])
    assert web.call("POST", "/v1/resolve", asked)["anchor"]["domain"] == "health"
    assert "D-77" not in str([doctor.call("POST", "/v1/resolve", asked), doctor.memories()])
