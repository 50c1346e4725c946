from uuid import uuid4

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.memory.ruled import said


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["K1", "K2", "K3"])), min_size=2, max_size=6), st.randoms())
def test_the_timeline_does_not_depend_on_the_order_of_arrival(ruled, claims, random):
    user, days = uuid4().hex, list(enumerate(claims, 1))
    for day, (asserted, value) in random.sample(days, len(days)):
        ruled.say(said(f"The berth is {value}" if asserted else f"The ship vacated berth {value}", day), user=user)
    facts, expected = [memory for memory in ruled.memories(user, status="all") if memory["slot"] == "berth"], None
    for day, (asserted, value) in days:
        expected = value if asserted else None if value == expected else expected
        evening = f"2026-01-{day:02}T18:00:00Z"
        held = [fact["value"] for fact in facts if fact["valid_from"] <= evening < (fact["valid_until"] or "9")]
        assert held == ([expected] if expected else [])
    assert ruled.values("berth", user) == ([expected] if expected else [])


def test_a_superseded_fact_keeps_its_history_and_is_found_as_of_its_time(ruled):
    ruled.say(said("The berth is K1", 1))
    new, old = ruled.say(said("The berth is K2", 9))["memories"]
    assert (old["status"], old["valid_until"]) == ("superseded", new["valid_from"])
    assert [memory["value"] for memory in ruled.recall("berth K1")] == ["K2", "K1"]
    assert ruled.recall("berth", as_of="2026-01-05T00:00:00Z")[0]["value"] == "K1"
    assert "K1" not in ruled.context(query="berth K1")["prompt"]
    created, superseded = ruled.call("GET", f"/v1/memories/{old['id']}/history")["history"]
    assert (created["operator"], created["trigger"], created["confidence"]) == ("auto", "rule berth", 0.95)
    assert (created["evidence"], superseded["evidence"]) == ("The berth is K1", "The berth is K2")


def test_a_restatement_adds_evidence_to_the_one_fact(ruled):
    ruled.say({"role": "user", "content": "The berth is K1", "id": "a"})
    result = ruled.say({"role": "user", "content": "Yes, the berth is k1.", "id": "b"})
    assert result["messages"][0]["outcome"] == "duplicate"
    assert [memory["message_ids"] for memory in ruled.memories()] == [["a", "b"]]


def test_a_dated_move_replaces_what_was_said_just_before_it(web):
    web.say("I live in Dundee.")
    web.say("I moved to Bilbao last month.")
    assert web.values("residence") == ["Bilbao"]


def test_a_relative_date_is_read_where_it_was_said(web):
    message = {"role": "user", "content": "I moved to Kobe yesterday.", "timestamp": "2026-03-10T01:00:00"}
    (fact,) = web.say(message, timezone="Asia/Tokyo")["memories"]
    assert fact["valid_from"] == "2026-03-08T15:00:00Z"
    assert "[2026-03-09]" in web.context()["prompt"]


def test_a_recurring_time_keeps_its_weekday_hour_and_zone(web):
    memory = web.say("I have choir practice every Wednesday at 8pm.", timezone="Asia/Tokyo")["memories"][0]
    assert memory["details"]["recurs"] == "FREQ=WEEKLY;BYDAY=WE;BYHOUR=20;BYMINUTE=0;TZID=Asia/Tokyo"


def test_chat_never_overwrites_what_the_business_system_owns(web):
    rule = "[{name: r, pattern: 'risk level to (?P<value>[a-z]+)', action: assert, target: risk_level, confidence: 1}]"
    web.call("PUT", "/v1/rules", {"document": rule})
    web.add({"slot": "risk_level", "value": "low", "source": "sync"})
    assert web.say("I changed my risk level to high")["messages"][0]["reason"] == "slot_owned_by_sync"
    form = {"user_id": "ana", "memories": [{"slot": "risk_level", "value": "high"}]}
    assert web.post("/v1/memories", json=form).status_code == 409
    assert web.values("risk_level") == ["low"]
    web.add({"slot": "risk_level", "value": "medium", "source": "sync"})
    assert web.values("risk_level") == ["medium"]


def test_two_daughters_are_two_subjects(web):
    for who, school in (
        ("elder daughter", "Hill School"),
        ("younger daughter", "Vale School"),
        ("大女儿", "Oak School"),
    ):
        web.add({"subject": who, "slot": "school", "value": school})
    facts = web.memories()
    assert [(fact["subject"], fact["value"]) for fact in facts] == [
        ("daughter", "Vale School"),
        ("daughter", "Oak School"),
    ]
    assert facts[0]["subject_id"] != facts[1]["subject_id"]


def test_in_a_group_each_speaker_is_a_subject(web):
    lines = [("Ada", "I live in Turku."), ("Ben", "I live in Split.")]
    web.say(*({"role": "user", "name": name, "content": text} for name, text in lines), group=True)
    assert [(fact["subject"], fact["value"]) for fact in web.memories()] == [("Ada", "Turku"), ("Ben", "Split")]


def test_a_spouse_after_single_goes_to_review(web):
    web.add({"slot": "marital_status", "value": "Single"})
    web.say("My wife's name is Noor.")
    (review,) = web.call("GET", "/v1/reviews")["reviews"]
    assert (review["reason"], web.values("marital_status")) == ("clash", ["single"])
    web.call("POST", f"/v1/reviews/{review['id']}", {"decision": "approve"})
    assert (web.values("name"), web.values("marital_status")) == (["Noor"], [])


def test_behaviour_against_a_preference_is_an_override_that_lapses_unless_repeated(app):
    web = app.admin
    web.add({"slot": "dislikes", "value": "spicy food"})
    web.say("I ordered the spicy hotpot at the team dinner last night.", tags=["work"])
    (override,) = [memory for memory in web.memories() if memory["slot"] == "override"]
    assert (override["tags"][0], "team" in override["tags"][1]) == ("work", True)
    assert web.values("dislikes") == ["spicy food"]
    app.clock.advance(days=20)
    web.say("I had spicy noodles for lunch today.")
    app.clock.advance(days=20)
    assert "an exception" in web.context()["prompt"]
    app.clock.advance(days=11)
    assert web.values("override") == []
    assert "an exception" not in web.context()["prompt"]


def test_a_move_that_lies_ahead_replaces_nothing(web):
    web.say("I live in Dundee.", "I'm moving to Bilbao next month.")
    assert web.values("residence") == ["Dundee"]


@pytest.mark.parametrize(
    ("words", "left"),
    [("I quit my job.", []), ("我上周辞职了", []), ("What if I quit my job?", ["Acme"]), ("我妹妹辞职了", ["Acme"])],
)
def test_an_ending_that_names_no_value_ends_the_one_held(web, words, left):
    web.add({"slot": "employer", "value": "Acme"})
    web.say(words)
    assert web.values("employer") == left


def test_liking_to_drink_a_thing_is_liking_it(web):
    web.add({"slot": "likes", "value": "喝咖啡"}, {"slot": "dislikes", "value": "咖啡"})
    assert [memory["slot"] for memory in web.memories()] == ["dislikes"]


def test_a_restatement_that_brings_a_name_is_listed_as_a_note(web):
    web.say("My dog is called Biscuit.", "My dog is called Pepper.", "I have a dog.")
    assert [memory["text"] for memory in web.memories()] == ["My dog is called Biscuit.", "My dog is called Pepper."]
