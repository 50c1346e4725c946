import json
import threading
from datetime import datetime, timedelta

import pytest
from sqlalchemy import event, select

from memory.errors import UnavailableError
from memory.freshness.schema import recalls
from memory.freshness.tally import Tally
from memory.stores.schema import users
from tests.memory.timeline import later, run

JAZZ = {"slot": "likes", "value": "jazz"}


def days_left(app, memory):
    expires_at = app.admin.call("GET", f"/v1/memories/{memory['id']}")["expires_at"]
    return round((datetime.fromisoformat(expires_at) - app.clock()) / timedelta(days=1))


def recall_counts(web):
    return [use["recalls"] for use in web.call("GET", "/v1/memory-health", user_id="ana")["memories"]]


def test_each_slot_goes_cold_in_its_own_time(app):
    app.admin.add(JAZZ, {"slot": "condition", "value": "asthma"}, {"slot": "email", "value": "ana@example.com"})
    for days, cold in ((179, 0), (2, 1), (183, 1), (2, 2), (363, 2), (2, 3)):
        later(app, days, "expiry")
        assert [m["slot"] for m in app.admin.memories(status="archived")] == ["likes", "condition", "email"][:cold]
    assert app.admin.recall("jazz") == [] and app.admin.context()["prompt"] == ""


def test_a_read_writes_nothing_and_a_warm_context_is_counted_too(app):
    app.admin.add(JAZZ)
    tally, commits = app.engine.part(Tally), []
    tally.close()  # No flush of its own comes between.
    event.listen(app.engine.database._writer, "commit", commits.append)
    for _ in range(3):
        app.admin.context()
    app.admin.recall("jazz")
    assert commits == []
    tally.flush()
    assert len(commits) == 1 and recall_counts(app.admin) == [4]


def test_a_replica_flushes_its_counts_unasked(app, monkeypatch):
    monkeypatch.setattr("memory.freshness.tally.FLUSH_S", 0.01)
    app.admin.add(JAZZ)
    committed = threading.Event()
    event.listen(app.engine.database._writer, "checkin", lambda *_: committed.set())
    app.admin.context()
    assert committed.wait(60) and recall_counts(app.admin) == [1]


def test_counts_outlast_a_failed_flush(app, monkeypatch):
    def down():
        raise UnavailableError("down")

    app.admin.add(JAZZ)
    app.engine.part(Tally).close()
    app.admin.context()
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(app.engine.database, "transaction", down)
        run(app)
    app.admin.context()
    run(app)
    assert recall_counts(app.admin) == [2]


def test_use_on_one_replica_is_renewed_by_another_and_seldom(new_app, new_database):
    gateway = new_app(database_url=new_database())
    keeper, revision = gateway.replica(), select(users.c.revision)
    (jazz,) = gateway.admin.add(JAZZ)
    later(gateway, 100)
    gateway.admin.context()
    run(gateway)
    run(keeper, "renewal")
    assert days_left(gateway, jazz) == 180
    before = keeper.engine.database.rows(revision)
    for _ in range(3):
        gateway.admin.context()
        later(gateway, 1)
        run(keeper, "renewal")
    assert keeper.engine.database.rows(revision) == before
    assert len(keeper.engine.database.rows(select(recalls))) == 1 and recall_counts(keeper.admin) == [4]
    assert keeper.admin.call("GET", "/v1/slot-report")["slots"][0] == {"slot": "likes", "recalls": 4, "trial": None}
    later(keeper, 178, "expiry")
    assert days_left(gateway, jazz) == 1
    later(keeper, 2, "expiry")
    assert gateway.admin.memories() == []
    keeper.engine.close()


def test_the_cold_tier_is_exported_and_restored(app):
    jazz, _ = app.admin.add(JAZZ, {"slot": "name", "value": "Ana"})
    later(app, 181, "expiry")
    lines = app.admin.get("/v1/archive?user_id=ana").text.splitlines()
    assert [json.loads(line)["value"] for line in lines] == ["jazz"]
    assert app.admin.with_key(scopes=["read"], domains=["finance"]).get("/v1/archive?user_id=ana").text == ""
    assert app.tenant().post(f"/v1/memories/{jazz['id']}/restore").status_code == 404
    assert app.admin.post(f"/v1/memories/{jazz['id']}/confirm").status_code == 409
    for _ in range(2):
        assert app.admin.call("POST", f"/v1/memories/{jazz['id']}/restore")["status"] == "active"
    assert days_left(app, jazz) == 180 and app.admin.recall("jazz")[0]["id"] == jazz["id"]


def test_a_restored_fact_never_displaces_or_repeats_a_later_one(app):
    jazz, tea = app.admin.add(JAZZ, {"slot": "likes", "value": "tea"})
    later(app, 181, "expiry")
    app.admin.add({"slot": "dislikes", "value": "jazz"}, {"slot": "likes", "value": "tea"})
    assert app.admin.call("POST", f"/v1/memories/{jazz['id']}/restore")["status"] == "superseded"
    app.admin.call("POST", f"/v1/memories/{tea['id']}/restore")
    assert sorted(m["text"] for m in app.admin.memories()) == ["dislikes: jazz", "likes: tea"]
    assert app.admin.memories(status="archived") == []


@pytest.mark.parametrize("slot", ["allergy", "medication", "constraint"])
def test_what_safety_rests_on_stays_in_the_context_until_it_is_confirmed(app, slot):
    (memory,) = app.admin.add({"slot": slot, "value": "penicillin"})
    later(app, 731, "expiry")
    for _ in range(2):  # Use does not stand in for the person's word.
        assert '"penicillin" (needs confirmation)' in app.admin.context()["prompt"]
        later(app, 800, "renewal", "expiry")
    app.admin.call("POST", f"/v1/memories/{memory['id']}/confirm")
    assert "needs confirmation" not in app.admin.context()["prompt"] and days_left(app, memory) >= 365


def test_what_the_business_system_owns_stays_until_it_changes_it(app):
    phone = {"slot": "phone", "value": "+44 7700 900123", "source": "sync"}
    app.admin.add({"slot": "risk_level", "value": "low", "source": "sync"}, phone)
    app.clock.advance(days=4000)
    app.run_job("expiry")
    assert [memory["slot"] for memory in app.admin.memories()] == ["risk_level"]
