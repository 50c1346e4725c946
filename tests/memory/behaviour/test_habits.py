import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from memory.behaviour.events import Event
from memory.behaviour.patterns import find_patterns, home_of
from memory.behaviour.wording import describe
from tests.memory.timeline import go_to, later, run

WEDNESDAY = datetime(2026, 2, 18, 20)  # noqa: DTZ001
NOW = datetime(2026, 4, 10, tzinfo=UTC)
GYM = "gym on Wednesdays at 20:00, Asia/Tokyo"


def weekly(weeks=range(8), zone="Asia/Tokyo", intent="gym", **shift):
    times = ((WEDNESDAY + timedelta(weeks=week, **shift)).replace(tzinfo=ZoneInfo(zone)) for week in weeks)
    return [Event(time.astimezone(UTC), intent, zone) for time in times]


def habits(events):
    events = sorted(event for event in events if event.at <= NOW)
    return [describe(intent, found, home_of(events).zone)[0] for intent, found in find_patterns(events, NOW).items()]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (weekly(), GYM),
        (weekly([0, 2, 4, 6], minutes=-20) + weekly([1, 3, 5, 7], minutes=20), GYM),
        (weekly(range(-4, 3)) + weekly(range(4, 8)), GYM),
        (weekly(zone="America/New_York"), "gym on Wednesdays at 20:00, America/New_York"),
        (weekly() + weekly(days=-2), "gym on Mondays, Wednesdays at 20:00, Asia/Tokyo"),
        ([e for day in range(7) for e in weekly(days=day)], "gym every day at 20:00, Asia/Tokyo"),
        (weekly(intent="健身"), "每周三 20:00 健身（Asia/Tokyo）"),
        (
            weekly([0, 2, 4, 6], days=4, minutes=230) + weekly([1, 3, 5], days=4, minutes=250),
            "gym on Mondays at 00:00, Asia/Tokyo",
        ),
        (weekly(range(6)) + weekly([6, 7], zone="Europe/Paris", intent="taxi", days=1)[:1] + weekly([7]), GYM),
        (weekly(range(6)) + weekly([6], zone="Europe/Paris") + weekly([7]), GYM),
        (weekly(range(4)) + weekly(range(4, 8), zone="Europe/Paris"), "gym on Wednesdays at 20:00, Europe/Paris"),
    ],
    ids=[
        "plain",
        "jitter",
        "one miss in twelve",
        "daylight saving",
        "two days",
        "daily",
        "chinese",
        "midnight",
        "a week away",
        "kept up abroad",
        "moved",
    ],
)
def test_a_weekly_pattern_is_found(events, expected):
    assert habits(events) == [expected]


@pytest.mark.parametrize(
    "events",
    [
        weekly([5, 6, 7]),
        weekly([0, 2, 4, 6]),
        weekly(range(5)),
        weekly([0, 1, 2, 3, 4, 5, 7]),
        [event for hour in range(168) for event in weekly(range(-4, 8), hours=hour)],
    ],
    ids=["three weeks", "every other week", "given up", "a miss at home", "all day long"],
)
def test_a_weak_pattern_is_not(events):
    assert habits(events) == []


@pytest.mark.parametrize("a_day", [0.3, 1, 4])
def test_random_events_seldom_make_a_habit(a_day):
    chance = random.Random(3)

    def person():
        ago = (timedelta(days=chance.randrange(84), hours=chance.uniform(0, 16)) for _ in range(int(84 * a_day)))
        return [Event(NOW - time, "news", "UTC") for time in ago]

    assert sum(bool(habits(person())) for _ in range(40)) <= 1


@pytest.fixture
def gym(app):
    go_to(app, NOW)
    events = [{"intent": "gym", "timestamp": event.at.isoformat()} for event in weekly()]
    app.admin.call("POST", "/v1/events", {"user_id": "ana", "events": events, "timezone": "Asia/Tokyo"})
    app.run_job("habits")
    app.clock.advance(days=1)
    assert app.run_job("habits")
    (habit,) = app.admin.memories()
    return habit


def test_a_habit_is_written_once_recalled_and_retired_when_it_stops(app, gym):
    assert (gym["kind"], gym["source"], gym["text"]) == ("inference", "inferred", GYM) and gym["confidence"] > 0.85
    assert gym["details"]["recurs"] == "FREQ=WEEKLY;BYDAY=WE;BYHOUR=20;BYMINUTE=0;TZID=Asia/Tokyo"
    assert app.admin.call("POST", "/v1/habits", {"user_id": "ana"})["memories"] == [gym]
    assert app.admin.recall("when do I go to the gym?")[0]["id"] == gym["id"]
    assert "(inferred)" in app.admin.context()["prompt"]
    later(app, 14, "habits")
    assert app.admin.memories(status="all") == []


def test_switching_inference_off_removes_it_and_stops_it(app, gym):
    app.admin.add("Prefers aisle seats.")
    for inference, kinds in ((False, ["note"]), (True, ["note", "inference"])):
        app.admin.call("PATCH", "/v1/user-settings", {"user_id": "ana", "inference": inference})
        assert "gym" not in app.admin.context()["prompt"]
        run(app, "habits")
        assert [memory["kind"] for memory in app.admin.memories(status="all")] == kinds


def test_a_deleted_habit_is_not_inferred_again(app, gym):
    app.admin.call("DELETE", f"/v1/memories/{gym['id']}")
    run(app, "habits")
    assert app.admin.memories(status="all") == []


def test_a_corrected_habit_is_left_to_the_person(app, gym):
    app.admin.call("POST", f"/v1/memories/{gym['id']}/confirm", {"value": "gym on Wednesdays at 19:00"})
    later(app, 30, "habits")
    assert app.admin.values("habit") == ["gym on Wednesdays at 19:00"]
