"""Three days running, and one event on the fourth."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select

from memory.behaviour.events import Event
from memory.context import context
from memory.events.announcing import event_of, sealer_of
from memory.prediction.routines import coming_routines
from memory.prediction.schema import routine_checks
from memory.stores.schema import outbox

ZONE = "America/New_York"


def march(day, clock):
    """Daylight saving starts on the 10th."""
    return datetime.fromisoformat(f"2030-03-{day:02}T{clock}").replace(tzinfo=ZoneInfo(ZONE))


def go_to(app, day, clock):
    app.clock.offset += march(day, clock) - app.clock()
    app.run_job("suggestions")
    app.run_job("old suggestions")


def do(app, day, clock="20:00"):
    go_to(app, day, clock)
    events = [{"intent": "check insulin", "timestamp": march(day, clock).isoformat()}]
    app.admin.call("POST", "/v1/events", {"user_id": "ana", "events": events, "timezone": ZONE})
    app.run_job("suggestions")


def keep_routine(app):
    for day in (7, 8, 9):
        do(app, day)
    return app


def raised(app):
    rows = app.engine.database.rows(select(outbox).filter_by(type="suggestion.intent"))
    return [event_of(sealer_of(app.engine, row.owner), row.tenant, row) for row in rows]


def held(app):
    return app.admin.call("GET", "/v1/suggestions", user_id="ana")["suggestions"]


def test_one_event_comes_five_minutes_early_on_the_fourth_day_across_a_restart(new_app, new_database):
    app = keep_routine(new_app(database_url=new_database()))
    go_to(app, 10, "19:54:30")
    assert raised(app) == []
    app.engine.close()
    app = app.replica()
    for clock in ("19:55", "19:56", "20:05"):
        go_to(app, 10, clock)
        (event,) = raised(app)
    (suggestion,) = held(app)
    assert (suggestion["intent"], suggestion["expected_at"]) == ("check insulin", "2030-03-11T00:00:00Z")
    assert event.data["suggestion_id"] == suggestion["id"] and event.data["user_id"] == "ana"
    assert "insulin" not in event.model_dump_json()
    go_to(app, 11, "19:55")
    assert len(raised(app)) == 1 and held(app) == [] and not app.engine.database.rows(select(routine_checks))
    app.engine.close()


def test_other_events_do_not_raise_it_again_and_a_kept_routine_goes_on(app):
    go_to(keep_routine(app), 10, "19:55")
    other = [{"intent": "news", "timestamp": march(10, "19:55").isoformat()}]
    app.admin.call("POST", "/v1/events", {"user_id": "ana", "events": other})
    do(app, 10)
    assert len(raised(app)) == 1
    go_to(app, 11, "19:55")
    assert len(raised(app)) == 2


def test_a_keeper_that_comes_too_late_stays_silent(app):
    go_to(keep_routine(app), 10, "20:01")
    assert raised(app) == []


@pytest.mark.parametrize(("clock", "events"), [("19:00", 0), ("19:56", 1)])
def test_the_inference_switch_turns_it_off_and_deletes_what_was_suggested(app, clock, events):
    go_to(keep_routine(app), 10, clock)
    app.admin.call("PATCH", "/v1/user-settings", {"user_id": "ana", "inference": False})
    go_to(app, 10, "19:57")
    assert len(raised(app)) == events and held(app) == []


@pytest.mark.parametrize("shared", [True, False])
def test_the_context_is_warm_before_it_is_needed(new_app, request, monkeypatch, shared):
    app = keep_routine(new_app(redis_url=request.getfixturevalue("redis_url") if shared else None))
    app.admin.add({"slot": "allergy", "value": "peanuts"})
    go_to(app, 10, "19:55")
    assert shared or held(app)
    monkeypatch.delattr(context, "_assemble")
    assert "peanuts" in app.admin.context()["prompt"]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["1 20:10", "2 19:50", "3 20:00"], ["4 20:00"]),
        (["1 23:55", "3 00:05", "3 23:58"], ["4 23:58"]),
        (["1 08:00", "1 20:00", "2 08:00", "2 20:00", "3 08:00", "3 20:00"], ["4 08:00", "4 20:00"]),
        (["2 20:00", "3 20:00"], []),
        (["1 20:00", "3 20:00", "4 20:00"], []),
        (["1 18:00", "2 20:00", "3 22:00"], []),
        (["1 20:00", "2 20:00", "3 20:00", "4 19:10"], []),
    ],
)
def test_a_routine_is_three_days_running_at_about_one_time_and_not_yet_done(times, expected):
    def at(text):
        return march(int(text[0]), text[2:]).astimezone(UTC)

    events = [Event(at(time), "gym", ZONE) for time in times]
    routines = coming_routines(events, events[-1].at + timedelta(minutes=1))
    assert [routine.expected_at for routine in routines] == list(map(at, expected))
