import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.errors import UnavailableError
from tests.memory.ruled import said, with_rules
from tests.memory.timeline import run


def timeline(web, user):
    facts = [memory for memory in web.memories(user, status="all") if memory["slot"]]
    return sorted((m["slot"], m["value"], m["status"], m["valid_from"], m["valid_until"] or "") for m in facts)


def merge(web, visitor, user):
    return web.post("/v1/visitors/merge", json={"visitor_token": visitor.token, "user_id": user})


def test_the_history_moves_through_arbitration_with_an_audit_entry(new_app, new_database, browser):
    app = new_app(database_url=new_database())
    web, visitor = app.admin, browser(app.admin).browse("ab")
    jazz = {"slot": "likes", "value": "jazz"}
    web.add({"slot": "residence", "value": "Porto"}, jazz, {"slot": "risk_level", "value": "low", "source": "sync"})
    web.add(
        {"slot": "residence", "value": "Oslo"},
        jazz,
        {"slot": "risk_level", "value": "high"},
        "Prefers aisle seats.",
        user=visitor.id,
    )
    web.call("PATCH", "/v1/user-settings", {"user_id": visitor.id, "training": False})
    merged = visitor.sign_in()
    assert [web.values(slot) for slot in ("residence", "likes", "risk_level")] == [["Oslo"], ["jazz"], ["low"]]
    note = web.recall("aisle seats")[0]
    assert note in [memory | {"score": note["score"], "signals": None} for memory in merged["memories"]]
    assert web.call("GET", f"/v1/memories/{note['id']}/history")["history"][0]["trigger"] == "sign-in"
    assert merged["events"] == 2 and web.call("GET", "/v1/user-settings", user_id="ana")["training"] is False
    assert web.memories(visitor.id) == [] and visitor.visit()["new"]
    run(app, "erasure")
    assert visitor.sign_in() == merged and merge(web, visitor, "bob").status_code == 404


@pytest.mark.parametrize("seed", range(8))
def test_a_merge_ends_as_if_one_user_had_said_it_all(web, browser, seed):
    """Each message is worded anew: of the very same words, only the first and the last time are stored."""
    chance, visitor = random.Random(seed), browser(with_rules(web))
    for day in range(1, 13):
        words = chance.choice(["My berth is {}.", "My berth is {}.", "I vacated berth {}.", "My hold has {}."])
        message = said(f"Log {day}: " + words.format(chance.choice(["north", "south", "west"])), day)
        for user in ("whole", chance.choice(["ana", visitor.id])):
            web.say(message, user=user)
    visitor.sign_in()
    assert timeline(web, "ana") == timeline(web, "whole") != []


def test_a_relative_stays_one_person_and_a_doubt_stays_in_review(web, browser):
    visitor = browser(with_rules(web))
    for user, school in (("ana", "Elm School"), (visitor.id, "Oak School")):
        web.add({"slot": "school", "value": school, "subject": "daughter"}, user=user)
    web.say("My berth seems north.", user=visitor.id)
    visitor.sign_in()
    assert web.values("school") == ["Oak School"] and web.values("berth", status="pending") == ["north"]


def test_an_ended_fact_stays_ended_though_its_successor_was_deleted(web, browser):
    visitor = browser(web)
    for city in ("Porto", "Oslo"):
        (last,) = web.add({"slot": "residence", "value": city}, user=visitor.id)
    web.call("DELETE", f"/v1/memories/{last['id']}")
    before = timeline(web, visitor.id)
    visitor.sign_in()
    assert timeline(web, "ana") == before


def test_a_merge_that_fails_changes_neither_side(web, browser, monkeypatch):
    def down(*_):
        raise UnavailableError("down")

    visitor = browser(web).browse("a")
    web.add("Prefers aisle seats.", user=visitor.id)
    with monkeypatch.context() as patch:
        patch.setattr(
            "memory.stores.users.write_rows", lambda _, __, change: change.cause.trigger == "sign-in" and down()
        )
        assert merge(web, visitor, "ana").status_code == 503
    assert web.memories() == web.call("GET", "/v1/events", user_id="ana")["events"] == []
    assert len(web.memories(visitor.id)) == 1


def test_of_sign_ins_at_once_only_one_gets_the_history(new_app, new_database, browser):
    web = new_app(database_url=new_database()).admin
    visitor, people = browser(web), [f"user {n}" for n in range(4)]
    web.add("Prefers aisle seats.", user=visitor.id)
    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(lambda user: merge(web, visitor, user).status_code, people))
    assert sorted(statuses) == [200, 404, 404, 404] and sum(len(web.memories(user)) for user in people) == 1


def test_a_merge_needs_the_token_and_a_person(web, browser):
    visitor, other = browser(web), browser(web)
    assert web.post("/v1/visitors/merge", json={"visitor_token": visitor.id, "user_id": "ana"}).status_code == 404
    assert merge(web, visitor, other.id).status_code == merge(web, visitor, visitor.id).status_code == 422
    assert merge(web.with_key(scopes=["write"], user_id="bob"), visitor, "ana").status_code == 404
    assert merge(web.with_key(scopes=["write"], domains=["work"]), visitor, "ana").status_code == 403


def test_entities_come_along_and_the_later_state_stands(web, browser):
    def put(user, order, status, day):
        entity = {"type": "order", "id": order, "state": {"status": status}, "updated_at": f"2026-01-0{day}T00:00Z"}
        web.call("POST", "/v1/entities", {"user_id": user, "entities": [entity]})

    visitor = browser(web)
    put("ana", "A-1001", "shipped", 2)
    put(visitor.id, "A-1001", "paid", 1)
    put(visitor.id, "B-2002", "paid", 1)
    visitor.sign_in()
    found = [
        web.call("POST", "/v1/resolve", {"user_id": "ana", "text": text})["entity"] for text in ("A-1001", "B-2002")
    ]
    assert [entity["status"] for entity in found] == ["shipped", "paid"]
