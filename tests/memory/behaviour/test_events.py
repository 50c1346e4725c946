from datetime import UTC, datetime

import pytest

from memory.behaviour.events import MAX_EVENTS_A_DAY, read_events, users_with_events


def send(web, *events, user="ana", **fields):
    events = [{"intent": "gym", "timestamp": e} if isinstance(e, str) else e for e in events]
    return web.call("POST", "/v1/events", {"user_id": user, "events": events, **fields})


def listed(web, user="ana", **params):
    return web.call("GET", "/v1/events", user_id=user, **params)["events"]


def test_a_repeated_event_is_stored_once_however_its_time_is_written(web):
    assert send(web, "2026-03-04T11:00:00Z", "2026-03-04T11:00:00Z") == {"stored": 1, "duplicates": 1}
    assert send(web, "2026-03-04T20:00:00+09:00", "2026-03-04T09:00:00Z") == {"stored": 1, "duplicates": 1}
    assert [event["timestamp"] for event in listed(web)] == ["2026-03-04T09:00:00Z", "2026-03-04T11:00:00Z"]
    assert listed(web, "bob") == []


def test_a_time_is_read_in_the_events_zone_else_the_requests_else_the_users(web):
    send(
        web,
        "2026-03-01T20:00",
        {"intent": "gym", "timestamp": "2026-03-02T20:00", "timezone": "Europe/Paris"},
        timezone="Asia/Tokyo",
    )
    send(web, "2026-03-03T20:00", "2026-03-04T20:00-05:00")
    assert [(event["timestamp"][8:13], event["timezone"]) for event in listed(web)] == [
        ("01T11", "Asia/Tokyo"),
        ("02T19", "Europe/Paris"),
        ("03T11", "Asia/Tokyo"),
        ("05T01", "-0500"),
    ]


def test_events_are_listed_in_pages_and_not_to_a_confined_key(web):
    send(web, *(f"2026-03-0{day}T10:00" for day in range(1, 6)))
    first = web.call("GET", "/v1/events", user_id="ana", limit=3, since="2026-03-02")
    rest = listed(web, cursor=first["next_cursor"], since="2026-03-02")
    assert [event["timestamp"][9] for event in first["events"] + rest] == list("2345")
    assert web.with_key(scopes=["read"], domains=["work"]).get("/v1/events?user_id=ana").status_code == 403


@pytest.mark.parametrize("event", [{"intent": " "}, {"intent": "x" * 201}, {"timestamp": "soon"}, {"timezone": "Mars"}])
def test_one_bad_event_stores_none(web, event):
    good = {"intent": "gym", "timestamp": "2026-03-01T10:00"}
    assert web.post("/v1/events", json={"user_id": "ana", "events": [good, good | event]}).status_code == 422
    assert listed(web) == []


def test_a_full_day_refuses_the_whole_request(web):
    for batch in range(MAX_EVENTS_A_DAY // 1000):
        send(web, *({"intent": f"i{batch}", "timestamp": f"2026-03-02T10:00:00.{n:03}"} for n in range(1000)))
    events = [{"intent": "gym", "timestamp": time} for time in ("2026-03-01T10:00", "2026-03-02T11:00")]
    assert web.post("/v1/events", json={"user_id": "ana", "events": events}).status_code == 422
    assert listed(web, limit=1)[0]["intent"] == "i0"


def test_events_leave_the_revision_alone_and_go_after_their_retention(app):
    send(app.admin, "2020-03-04T20:00+09:00")
    (user,) = users_with_events(app.engine)
    assert user.revision == 1 and list(users_with_events(app.engine, "another")) == []
    assert [event.local.hour for event in read_events(app.engine, user, datetime(2020, 1, 1, tzinfo=UTC))] == [20]
    app.run_job("old events")
    for days, left in ((179, 1), (2, 0)):
        app.clock.advance(days=days)
        assert app.run_job("old events") and len(listed(app.admin)) == left


def test_settings_change_only_what_is_sent(web):
    default = {"inference": True, "training": True, "timezone": "UTC"}
    assert web.call("GET", "/v1/user-settings", user_id="ana") == default
    web.call("PATCH", "/v1/user-settings", {"user_id": "ana", "training": False})
    web.call("PATCH", "/v1/user-settings", {"user_id": "ana", "timezone": "Asia/Tokyo"})
    changed = default | {"training": False, "timezone": "Asia/Tokyo"}
    assert web.call("GET", "/v1/user-settings", user_id="ana") == changed
