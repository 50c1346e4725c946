from datetime import UTC, datetime

import pytest

from memory.freshness import health
from tests.memory.timeline import announced, go_to, later, run

BALANCE = "What is the balance of my savings account?"


def stale(web):
    return [memory["value"] for memory in web.memories() if "stale" in memory["details"]]


def digest(web):
    return [(item["reason"], item["memory"]["value"]) for item in web.call("GET", "/v1/digest", user_id="ana")["items"]]


def shortcuts(web):
    return web.call("GET", "/v1/shortcuts", user_id="ana")["shortcuts"]


def test_under_three_recalls_in_thirty_days_is_stale(app):
    def recall(slot, times):
        for _ in range(times):
            app.admin.recall(slot, filters={"slot": slot})

    app.admin.add({"slot": "pet", "value": "cat"}, {"slot": "owns", "value": "bike"})
    later(app, 20, "health")
    assert stale(app.admin) == []
    recall("pet", 3)
    recall("owns", 2)
    later(app, 11, "health")
    assert stale(app.admin) == ["bike"]
    recall("owns", 1)
    run(app, "renewal", "health")
    assert stale(app.admin) == []
    later(app, 25, "health")
    assert app.admin.call("GET", "/v1/memory-health", user_id="ana")["stale"] == 2


def test_a_quiet_user_is_opened_only_when_a_mark_may_change(app, monkeypatch):
    opened, read_usage = [], health.read_usage
    app.admin.add({"slot": "pet", "value": "cat"})
    monkeypatch.setattr(health, "read_usage", lambda *given: opened.append(day) or read_usage(*given))
    for day in range(1, 62):
        later(app, 1, "health")
        assert stale(app.admin) == ["cat"] * (day >= 30)
    assert opened == [1, 30, 60]


def test_the_digest_asks_the_most_pressing_first_and_takes_corrections(app):
    _, cat = app.admin.add({"slot": "allergy", "value": "nuts"}, {"slot": "pet", "value": "cat"})
    later(app, 200)
    app.admin.add({"slot": "likes", "value": "jazz"})
    later(app, 170)
    app.admin.add({"slot": "owns", "value": "bike"})
    run(app, "expiry", "health")
    assert digest(app.admin) == [
        ("needs_confirmation", "nuts"),
        ("expiring", "jazz"),
        ("stale", "cat"),
        ("new", "bike"),
    ]
    assert app.admin.call("POST", f"/v1/memories/{cat['id']}/confirm", {"value": "dog"})["value"] == "dog"
    run(app, "health")
    assert [value for _, value in digest(app.admin)] == ["nuts", "jazz", "bike"] and "dog" not in stale(app.admin)


def test_a_digest_is_announced_once_a_month_across_replicas_and_restarts(app):
    go_to(app, datetime(2030, 1, 20, tzinfo=UTC))
    app.admin.add({"slot": "pet", "value": "cat"})
    app.admin.call("PATCH", "/v1/user-settings", {"user_id": "nothing to ask", "training": False})
    app.run_job("digest")
    other = app.replica()
    go_to(app, datetime(2030, 2, 1, 10, tzinfo=UTC))
    assert [other.run_job("digest"), app.run_job("digest")] == [True, False]
    run(app, "digest")  # As after a Keeper that died halfway.
    assert announced(app, "digest.ready") == [{"user_id": "ana", "month": "2030-02", "items": 1}]
    later(app, 29, "health", "digest")
    assert len(announced(app, "digest.ready")) == 2
    other.engine.close()


def test_two_weeks_of_absence_raise_one_event_until_the_person_returns(new_app, new_database):
    app = new_app(database_url=new_database())
    app.admin.add("Prefers aisle seats.")
    app.admin.call("POST", "/v1/visitors")
    for days, events in ((13, 0), (2, 1), (30, 1)):
        later(app, days, "health", "absence")
        assert announced(app, "user.absent") == [{"user_id": "ana", "days": 15}] * events
    app.admin.call("POST", "/v1/events", {"user_id": "ana", "events": [{"intent": "a", "timestamp": "2026-01-01"}]})
    for days, events in ((13, 1), (2, 2)):
        later(app, days, "absence")
        assert len(announced(app, "user.absent")) == events


@pytest.mark.parametrize("asked", [BALANCE, "帮我查一下明天的天气"])
def test_the_same_request_three_times_running_suggests_one_shortcut(app, asked):
    app.admin.say(asked, "Thanks!")
    app.admin.say(asked.lower().rstrip("?"))
    assert shortcuts(app.admin) == []
    for _ in range(4):
        app.admin.say(asked)
    (shortcut,) = shortcuts(app.admin)
    assert shortcut["text"] == asked and app.admin.memories() == []
    assert announced(app, "suggestion.shortcut") == [{"user_id": "ana", "shortcut_id": shortcut["id"]}]
    later(app, 31, "old shortcuts")
    assert shortcuts(app.admin) == []


@pytest.mark.parametrize(
    "asked",
    [
        [BALANCE, BALANCE, "What time is it in Tokyo?", BALANCE],
        ["Can you turn the lights on?", "Can you turn the lights off?", "Can you turn the lights on?"],
        [f"Can you move money from {way}?" for way in ("savings to checking", "checking to savings") * 2],
    ],
)
def test_requests_that_differ_suggest_nothing(web, asked):
    for text in asked:
        web.say(text)
    assert shortcuts(web) == []


def test_a_resent_request_counts_once(web):
    for _ in range(3):
        web.say(BALANCE, session_id="s")
    assert shortcuts(web) == []


def test_a_shortcut_goes_when_dismissed_at_any_deletion_or_when_inference_is_off(web):
    (note,) = web.add("Prefers aisle seats.")
    for end in (
        lambda: web.call("DELETE", f"/v1/shortcuts/{shortcuts(web)[0]['id']}"),
        lambda: web.call("DELETE", f"/v1/memories/{note['id']}"),
        lambda: web.call("PATCH", "/v1/user-settings", {"user_id": "ana", "inference": False}),
    ):
        for text in ("What time is it in Tokyo?", BALANCE, BALANCE, BALANCE):
            web.say(text)
        assert len(shortcuts(web)) == 1
        end()
        assert shortcuts(web) == []
