import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from deployments import routing
from memory.errors import OverloadedError, RateLimitedError
from memory.limits.crowd import SERVED_AT_ONCE, Crowd
from memory.limits.pace import BULK_MESSAGES, FEWEST_SLOW, Pace
from memory.limits.rates import Rates
from memory.settings import MemorySettings
from tests import servers
from tests.memory.observability.scraping import scraped


class Timer:
    now = 0.0

    def __call__(self):
        return self.now


def is_refusal(response, status, code):
    kind = response.headers["content-type"]
    told = (response.status_code, response.json()["code"], kind) == (status, code, "application/problem+json")
    return told and int(response.headers["retry-after"]) >= 1


def test_a_tenant_past_its_limit_gets_a_429_and_the_others_are_served(app):
    app.engine.part(Rates)._timer = timer = Timer()
    noisy, (name,) = app.tenant(), set(app.admin.call("GET", "/v1/tenants")["tenants"]) - {"default"}
    assert noisy.put(f"/v1/rate-limits/{name}", json={"requests_per_s": 9}).status_code == 403
    assert app.admin.put("/v1/rate-limits/nobody", json={"requests_per_s": 9}).status_code == 404
    assert app.admin.call("PUT", f"/v1/rate-limits/{name}", {"requests_per_s": 3})["tenants"] == {name: 3}
    answers = [noisy.get("/v1/memories?user_id=ana") for _ in range(4)]
    assert [answer.status_code for answer in answers[:3]] == [200] * 3 and is_refusal(answers[3], 429, "rate_limited")
    assert app.admin.memories() == [] and noisy.get("/healthz").status_code == 200
    assert scraped(app)["refusals_total", "rate_limited"] == 1
    timer.now += 1
    assert noisy.memories() == []
    assert app.admin.call("DELETE", f"/v1/rate-limits/{name}")["tenants"] == {}


@pytest.mark.parametrize(("asked_per_s", "least", "most"), [(30, 900, 900), (100, 1000, 1400)])
def test_replicas_share_one_limit_through_redis(new_app, redis_url, asked_per_s, least, most):
    """Three replicas for 10 s, under a limit of 100 a second. Each starts with a second's burst."""
    engine, timer, served = new_app(redis_url=redis_url, rate_limit=100).engine, Timer(), 0
    replicas = [Rates(engine, timer) for _ in range(3)]
    for step in range(10 * asked_per_s):
        timer.now = step / asked_per_s
        for rates in replicas:
            with suppress(RateLimitedError):
                if rates.spend("default"):
                    rates.sync()
                served += 1
    assert least <= served <= most


def test_a_full_replica_answers_503_at_once_and_still_answers_its_operator(new_app, monkeypatch):
    app, held, release = new_app(max_in_flight=2), threading.Semaphore(0), threading.Event()

    def hang(*_):
        held.release()
        release.wait(60)

    monkeypatch.setattr(app.engine.users, "find", hang)
    with ThreadPoolExecutor(2) as pool:
        waiting = []
        try:
            for _ in range(2):
                waiting.append(pool.submit(app.admin.context, query="tea"))
                assert held.acquire(timeout=60)
            assert is_refusal(app.admin.post("/v1/context", json={"user_id": "ana"}), 503, "overloaded")
            assert scraped(app)["failed_loads_total",] == 1 and app.admin.get("/readyz").status_code == 200
        finally:
            release.set()
    assert [one.result()["degraded"] for one in waiting] == [[], []] and app.admin.context()["prompt"] == ""


def test_a_refusal_waits_for_no_request_thread(new_app, monkeypatch):
    app = new_app(rate_limit=1)
    app.engine.part(Rates)._timer = Timer()
    app.engine.part(Rates).spend("default")
    monkeypatch.setattr(routing, "_threads", None)
    assert is_refusal(app.admin.get("/v1/memories?user_id=ana"), 429, "rate_limited")


def test_a_queue_that_has_stalled_refuses_the_tenant_that_fills_it():
    crowd = Crowd(MemorySettings(), timer := Timer())
    tickets = [crowd.enter("noisy") for _ in range(SERVED_AT_ONCE + 50)]
    timer.now += 6
    with pytest.raises(OverloadedError):
        crowd.enter("noisy")
    for _ in range(3):
        crowd.enter("quiet")
    for ticket in tickets[:60]:
        crowd.leave("noisy", ticket)
    crowd.enter("noisy")


def test_while_small_writes_are_slow_the_models_are_left_to_the_queue(app):
    for _ in range(FEWEST_SLOW):
        app.engine.part(Pace).judge(1.6)
    answer = app.admin.say("I live in Porto.")
    assert answer["messages"][0]["outcome"] == "queued" and "deferred" in answer["degraded"]
    assert "Porto" in app.admin.recall("Porto")[0]["text"] and app.admin.values("residence") == []
    app.run_job("finish")
    assert app.admin.values("residence") == ["Porto"] and scraped(app)["deferred_writes_total",] == 1
    app.clock.advance(seconds=11)
    assert app.admin.say("I work at Siemens.")["degraded"] == []


def test_fewer_slow_writes_than_one_in_a_hundred_defer_nothing(app):
    for seconds in [0.02] * 600 + [9] * FEWEST_SLOW:
        app.engine.part(Pace).judge(seconds)
    assert app.admin.say("I live in Porto.")["degraded"] == []


def test_only_small_writes_that_met_no_bulk_import_are_judged(new_app):
    app = new_app(defer_above_ms=1e-6)  # Every write is slow.

    def write(count=1):
        return [app.admin.say(*["Hello."] * count)["degraded"] for _ in range(FEWEST_SLOW + 1)][-1]

    assert write(5) == []
    with app.engine.part(Pace).write(["An old message."] * (BULK_MESSAGES + 1)):
        assert write() == []
    assert "deferred" in write()


def test_a_nearly_full_redis_sheds_cached_context_and_keeps_sessions(new_app):
    with servers.redis() as url:
        app = new_app(redis_url=url)
        client = app.engine.volatile.client
        app.admin.say("I live in Porto.", session_id="chat")
        prompt = app.admin.context()["prompt"]
        for number in range(40):
            app.engine.volatile.put(f"owner{number}", "context:0", os.urandom(100_000), 600)
        app.run_job("shedding")
        assert len(client.keys("*:context:*")) == 41
        client.config_set("maxmemory", int(client.info("memory")["used_memory"] / 0.92))
        assert scraped(app)["redis_memory_ratio",] > 0.85
        app.run_job("shedding")
        metrics = scraped(app)
        assert metrics["redis_memory_ratio",] < 0.8 and metrics["shed_contexts_total",] == 41
        assert app.admin.call("GET", "/v1/sessions/chat", user_id="ana")["turns"]
        assert app.admin.context()["prompt"] == prompt
    assert scraped(app)["redis_up",] == 0
