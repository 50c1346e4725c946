import random

import pytest

from memory.audit import verify
from memory.observability import sampling
from memory.observability.auditing import verify_all_audits
from memory.observability.returns import measure_returns
from memory.stores.schema import audit
from tests.memory.observability.scraping import scraped
from tests.memory.ruled import with_rules


def rate(web, relevance, session="s1", user="ana"):
    return web.post("/v1/feedback", json={"user_id": user, "session_id": session, "relevance": relevance})


def test_each_session_counts_once_in_its_tenants_relevance_until_it_is_old_or_erased(app):
    web, other = app.admin, app.tenant()
    assert [rate(web, bad).status_code for bad in (0, 6, 4.5, True)] == [422] * 4
    for rating in ((1,), (5,), (4, "s2"), (3, "s1", "bob")):
        assert rate(web, *rating).status_code == 204
    rate(other, 1)
    assert web.call("GET", "/v1/feedback") == {"days": 7, "ratings": 3, "relevance": 4}
    assert scraped(app)["first_reply_relevance", "default"] == 4
    web.call("POST", "/v1/erasures", {"user_id": "bob"})
    app.run_job("erasure")
    assert web.call("GET", "/v1/feedback")["relevance"] == 4.5
    app.clock.advance(days=8)
    assert web.call("GET", "/v1/feedback") == {"days": 7, "ratings": 0, "relevance": None}


def test_the_sample_measures_recall_and_confidence_and_changes_nothing(app, monkeypatch):
    web = with_rules(app.admin)
    web.add({"slot": "likes", "value": "jazz"}, {"slot": "allergy", "value": "花生"}, "Flies on Fridays.")
    web.add({"slot": "diet", "value": "vegan"}, user="bob")
    web.say("My berth is seven.", user="cat")
    web.say("My berth seems nine.", user="dan")
    sampling.sample_quality(app.engine)
    metrics = scraped(app)
    assert (metrics["sampled_preferences",], metrics["preference_recall",]) == (3, 1)
    assert metrics["mean_confidence",] == pytest.approx((0.95 + 0.5) / 2)
    monkeypatch.setattr(sampling, "find", lambda *_: [])
    sampling.sample_quality(app.engine)
    assert scraped(app)["preference_recall",] == 0


def test_the_return_rate_is_the_share_of_one_days_users_who_write_on_the_next(app):
    for user in ("ana", "bob", "cat", "dan"):
        app.admin.add("Prefers aisles.", user=user)
    measure_returns(app.engine)
    app.clock.advance(hours=24)
    for user in ("ana", "newcomer"):
        app.admin.add("Prefers windows.", user=user)
    for _ in range(2):
        measure_returns(app.engine)
        metrics = scraped(app)
        assert (metrics["return_cohort_users",], metrics["next_day_return_ratio",]) == (4, 0.25)


def test_a_missing_audit_entry_shows_in_the_metrics(app):
    (memory,) = app.admin.add("Prefers aisles.")
    app.admin.call("POST", "/v1/audit/verify", {})
    assert scraped(app)["audit_faults", "default"] == 0
    with app.engine.database.transaction() as connection:
        connection.execute(audit.delete().filter_by(record_id=memory["id"]))
    verify_all_audits(app.engine)
    assert scraped(app)["audit_faults", "default"] == 1


def test_a_long_log_is_sampled_each_night_and_a_sample_ends_no_alarm(app, monkeypatch):
    monkeypatch.setattr(verify, "SAMPLED_LINKS", 4)
    monkeypatch.setattr(verify.secrets, "randbelow", random.Random(0).randrange)
    memories = []
    for number in range(8):
        memories += app.admin.add(f"Locker number {number}.")
        app.run_job("audit chain")
    samples = [verify.spot_check(app.engine, "default") for _ in range(20)]
    assert all(sample.intact and 2 < sample.links <= 4 for sample in samples)
    with app.engine.database.transaction() as connection:
        connection.execute(audit.delete().filter_by(record_id=memories[3]["id"]))
    alarms = []
    for _ in range(20):
        verify_all_audits(app.engine)
        alarms.append(scraped(app).get(("audit_faults", "default"), 0))
    assert alarms == sorted(alarms) and alarms[-1] == 1


def test_every_figure_works_on_each_database(new_app, new_database):
    app = new_app(database_url=new_database())
    web = app.tenant()
    web.add({"slot": "likes", "value": "jazz"})
    rate(web, 4)
    web.call("POST", "/v1/audit/verify", {})
    sampling.sample_quality(app.engine)
    measure_returns(app.engine)
    app.clock.advance(hours=13)
    measure_returns(app.engine)
    metrics = scraped(app)
    assert [value for name, value in metrics.items() if name[0] == "first_reply_relevance"] == [4]
    assert metrics["preference_recall",] == metrics["return_cohort_users",] == 1
