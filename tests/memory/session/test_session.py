from datetime import UTC, datetime

import redis

from memory.session.session import Turn
from memory.session.window import window
from tests.servers import free_port

TWO_REQUESTS = "Check the shipping of order A-1001, then tell me the return policy for order B-2002."


def read(web, user="ana"):
    return web.get("/v1/sessions/a/b", params={"user_id": user})


def test_a_message_with_two_requests_is_two_units(web):
    assert web.say(TWO_REQUESTS, session_id="a/b")["messages"][0]["unit"] == 0
    turns = read(web).json()["turns"]
    assert [(turn["unit"], "A-1001" in turn["text"]) for turn in turns] == [(0, True), (1, False)]


def test_that_day_is_the_date_already_worked_out(web):
    def at(content):
        return {"role": "user", "content": content, "timestamp": "2026-03-13T10:00:00Z"}

    web.say(at("Show me last Wednesday's statement for order 55190."), session_id="a/b")
    web.say(at("And that day's card payments?"), session_id="a/b")
    assert read(web).json()["values"] == {"date": "2026-03-11", "order": "55190"}
    assert 'date: "2026-03-11"' in web.context(session_id="a/b")["prompt"]


def test_another_users_session_has_its_own_error(web, shared_app):
    web.say("hello there", session_id="a/b")
    assert read(web, "bob").json()["code"] == "session_of_another_user"
    assert read(shared_app.tenant()).json()["code"] == "not_found"
    assert web.context("bob", session_id="a/b")["prompt"] == ""
    web.say("good morning", user="bob", session_id="a/b")
    assert [turn["text"] for turn in read(web, "bob").json()["turns"]] == ["good morning"]


def test_a_session_is_sealed_and_no_dump_revives_it(new_app, redis_url):
    app, server = new_app(redis_url=redis_url), redis.Redis.from_url(redis_url)
    for stop in (
        lambda: app.clock.advance(minutes=2),
        lambda: app.admin.call("DELETE", "/v1/sessions/a/b", user_id="ana"),
    ):
        app.admin.say(f"Is the marmalade ready at {app.clock()}?", session_id="a/b")
        dump = {key: server.get(key) for key in server.scan_iter("*:session:*")}
        assert dump
        assert not any(b"marmalade" in value for value in dump.values())
        app.clock.advance(minutes=14)
        assert read(app.admin).status_code == 200
        stop()
        server.mset(dump)
        assert read(app.admin).json()["code"] == "not_found"


def test_with_redis_down_nothing_is_lost_and_the_answer_says_so(new_app):
    web = new_app(redis_url=f"redis://127.0.0.1:{free_port()}").admin
    assert web.say("I live in Graz.", session_id="s")["degraded"] == ["session"]
    assert "Graz" in web.context()["prompt"]
    assert web.context(session_id="s")["degraded"] == ["session"]


def test_the_window_drops_whole_old_units():
    turns = [
        Turn("user", "x" * size, unit, datetime.now(UTC), "general", None)
        for unit, size in ((0, 1), (1, 3), (1, 3), (2, 2), (2, 2))
    ]
    units = {
        budget: [turn.unit for turn in window(turns, lambda turn: len(turn.text), budget)] for budget in (9, 10, 11)
    }
    assert units == {9: [2, 2], 10: [1, 1, 2, 2], 11: [0, 1, 1, 2, 2]}


def test_a_current_unit_that_does_not_fit_is_left_out_whole_and_named(web):
    web.say("How does the tide work, " + "and why is that so " * 12 + "?", session_id="s")
    assert "tide" in web.context(session_id="s", max_tokens=200)["prompt"]
    small = web.context(session_id="s", max_tokens=70)
    assert ("tide" in small["prompt"], small["degraded"]) == (False, ["session_over_budget"])
