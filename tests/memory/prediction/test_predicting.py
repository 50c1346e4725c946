"""/v1/predict before any training."""

import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from typer.testing import CliRunner

from cluster.cli import prediction
from cluster.cli.main import app as cli
from mnemoray import Mnemoray

START = datetime(2026, 3, 2, tzinfo=UTC)
DAY = {8: "news", 13: "lunch", 20: "健身"}


def live(web, days=10, user="ana", **fields):
    events = [
        {"intent": intent, "timestamp": f"{START + timedelta(days=day):%Y-%m-%d}T{hour:02}:00:00"}
        for day in range(days)
        for hour, intent in DAY.items()
    ]
    web.call("POST", "/v1/events", {"user_id": user, "events": events, **fields})


def predict(web, at=None, user="ana", **fields):
    return web.call("POST", "/v1/predict", {"user_id": user, "at": at, **fields})


def test_a_new_tenant_gets_the_top_three_from_counts_and_is_told_so(web):
    live(web)
    reply = predict(web, "2026-03-12T08:00:00Z")
    confidences = [one["confidence"] for one in reply["intents"]]
    assert reply["intents"][0]["intent"] == "news" and confidences[0] > 0.8
    assert len(confidences) == 3 and confidences == sorted(confidences, reverse=True) and sum(confidences) <= 1
    assert (reply["model"], reply["degraded"]) == ("counts", ["predictor"])


def test_one_event_makes_no_certainty(web):
    web.call("POST", "/v1/events", {"user_id": "ana", "events": [{"intent": "pay", "timestamp": START.isoformat()}]})
    (only,) = predict(web)["intents"]
    assert only["intent"] == "pay" and only["confidence"] < 0.7


def test_nothing_at_or_after_the_time_is_used(web):
    live(web, days=4)
    before = predict(web, "2026-03-06T08:00:00Z")
    live(web, days=80)
    assert predict(web, "2026-03-06T08:00:00Z") == before
    assert predict(web, "2026-03-02T08:00:00Z")["intents"] == []


def test_hours_are_those_of_the_persons_clock(web):
    live(web, timezone="Asia/Tokyo")
    in_tokyo = predict(web, "2026-03-11T13:00:00")
    assert in_tokyo["intents"][0]["intent"] == "lunch"
    assert predict(web, "2026-03-11T04:00:00Z") == in_tokyo
    assert predict(web, "2026-03-20T20:00:00", timezone="Europe/Lisbon")["intents"][0]["intent"] == "健身"


def test_strangers_other_tenants_and_the_erased_read_as_empty(web, shared_app):
    live(web)
    assert predict(web, user="Ana")["intents"] == predict(shared_app.tenant())["intents"] == []
    web.call("POST", "/v1/erasures", {"user_id": "ana"})
    assert predict(web)["intents"] == []


def test_the_inference_switch_stops_predictions(web):
    live(web)
    web.call("PATCH", "/v1/user-settings", {"user_id": "ana", "inference": False})
    assert predict(web) == {"intents": [], "model": None, "degraded": []}


@pytest.mark.parametrize(
    ("key", "status"),
    [({"scopes": ["write"]}, 403), ({"domains": ["work"]}, 403), ({"user_id": "bob"}, 404), ({"user_id": "ana"}, 200)],
)
def test_a_key_reads_only_what_it_may(web, key, status):
    live(web, days=1)
    confined = web.with_key(**{"scopes": ["read"], **key})
    assert confined.post("/v1/predict", json={"user_id": "ana"}).status_code == status
    assert confined.get("/v1/suggestions", params={"user_id": "ana"}).status_code == status


@pytest.mark.parametrize("fields", [{"user_id": ""}, {"at": "soon"}, {"at": "9999-12-31"}, {"timezone": "Mars"}])
def test_bad_input_is_refused(web, fields):
    assert web.post("/v1/predict", json={"user_id": "ana", **fields}).status_code == 422


def test_the_client_and_the_commands_reach_it(web, monkeypatch):
    def forward(request):
        headers = {"Content-Type": "application/json"}
        reply = web.request(request.method, request.url.raw_path.decode(), content=request.content, headers=headers)
        return httpx.Response(reply.status_code, json=reply.json())

    live(web)
    memory = Mnemoray("http://127.0.0.1", "the test's own", transport=httpx.MockTransport(forward))
    assert memory.predict("ana", at=START + timedelta(days=9, hours=13)).intents[0].intent == "lunch"
    monkeypatch.setattr(prediction, "connect", lambda *_: memory)
    shown = CliRunner().invoke(cli, ["predict", "-u", "ana", "--at", "2026-03-12T08:00"])
    assert shown.stdout.splitlines()[0].endswith("  news") and "without predictor" in shown.stderr
    assert json.loads(CliRunner().invoke(cli, ["suggestions", "-u", "ana", "--json"]).stdout) == {"suggestions": []}
