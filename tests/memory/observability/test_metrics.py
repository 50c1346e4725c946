import json
import logging
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from deployments.logs import JsonLines
from memory.errors import UnavailableError
from memory.observability.meter import Meter
from memory.settings import MemorySettings
from memory.stores.opening import prepare_stores
from tests.memory.observability.scraping import scraped
from tests.servers import require

CONTEXT = "POST:/v1/context"


def down(*_, **__):
    raise UnavailableError("The database did not answer.")


def test_any_replica_reports_the_sum_of_all_even_after_one_has_stopped(app):
    other = app.replica()
    for replica, calls in ((app, 2), (other, 3)):
        for _ in range(calls):
            replica.admin.context()
    other.engine.close()
    metrics = scraped(app)
    assert metrics["requests_total", CONTEXT, "200"] == 5
    assert metrics["request_seconds_count", CONTEXT] == metrics["request_seconds_bucket", "+Inf", CONTEXT] == 5
    assert metrics["sql_statements_total", "quick"] > 5


def test_replicas_that_flush_at_once_lose_no_count(new_database, tmp_path):
    database, _ = prepare_stores(MemorySettings(data_dir=tmp_path, database_url=new_database()))

    def work(_):
        with closing(Meter(database)) as meter:
            for number in range(5):
                meter.count("refusals", f"reason{number}")
                meter.flush()

    with closing(database), ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
        totals = Meter(database).totals()
    assert [totals["refusals", f"reason{number}"] for number in range(5)] == [4] * 5


def test_metrics_need_an_operator_and_name_no_user_or_id(shared_app, web):
    (memory,) = web.add("Prefers aisles.", user="zelda-771")
    web.call("GET", f"/v1/memories/{memory['id']}")
    web.get("/v1/zelda-771")
    web.request("ZELDA", "/v1/memories")
    assert web.get("/metrics").status_code == 403
    assert web.get("/metrics", headers={"Authorization": ""}).status_code == 401
    assert shared_app.admin.with_key(scopes=["read"]).get("/metrics").status_code == 403
    text = shared_app.admin.get("/metrics").text
    assert "GET:/v1/memories/{memory_id}" in text
    assert "zelda" not in text.lower() and memory["id"] not in text


def test_a_load_that_fails_is_counted_once_the_database_is_back(app, monkeypatch):
    with monkeypatch.context() as outage:
        outage.setattr(app.engine.users, "find_many", down)
        assert app.admin.context()["degraded"] == ["memory"]
        outage.setattr(app.engine.database, "transaction", down)
        with pytest.raises(UnavailableError):
            app.engine.meter.flush()
    assert scraped(app)["failed_loads_total",] == scraped(app)["loads_total",] == 1


def test_the_lag_of_a_queue_shows_until_the_keeper_has_worked_it_off(app):
    app.tagger.down = True
    app.admin.say("I live in Porto.")
    app.clock.advance(minutes=10)
    assert 600 <= scraped(app)["queue_lag_seconds", "finish"] < 700
    app.tagger.down = False
    app.run_job("finish")
    assert scraped(app)["queue_lag_seconds", "finish"] == 0


def test_a_failure_is_logged_with_the_request_id_that_the_caller_got_and_none_of_their_words(app, monkeypatch, caplog):
    def fail(caller, user_id):
        logging.getLogger("memory.test").warning("On a worker thread.")
        raise ValueError(user_id)

    caplog.handler.setFormatter(JsonLines())
    monkeypatch.setattr(app.engine.users, "find", fail)
    response = app.admin.get("/v1/memories", params={"user_id": "zelda"}, headers={"X-Request-ID": "zelda's request"})
    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert response.status_code == 500 and "zelda" not in caplog.text
    assert [line["request_id"] for line in lines] == [response.headers["x-request-id"]] * 3
    assert lines[1]["frames"][-1].endswith("in fail") and lines[2]["route"] == "GET:/v1/memories"
    own = "0af76519-16cd-43dd-8448-eb211c80319c"
    app.admin.get("/v1/memories", params={"user_id": "zelda"}, headers={"X-Request-ID": own})
    assert json.loads(caplog.text.splitlines()[3])["request_id"] == own


def test_promtool_finds_no_fault_in_a_scrape(shared_app, web):
    web.say("I live in Porto.")
    scrape = shared_app.admin.get("/metrics").content
    result = subprocess.run([require("promtool"), "check", "metrics"], input=scrape, capture_output=True)
    assert result.returncode == 0, result.stderr
