import json

import pytest
import redis
import trustme
from msgspec.structs import replace
from sqlalchemy import select

from memory.change import Cause
from memory.clock import utc_now
from memory.events import turn
from memory.events.schema import deliveries
from memory.stores.schema import outbox
from tests import servers
from tests.memory.erasure.steps import count, epoch_of, erase, execute
from tests.memory.events.receiver import SECRET, deliver, receiver

LIFE = ["memory.created", "memory.updated", "memory.purged"]


@pytest.fixture
def still(monkeypatch):
    """The clock moves only when the test moves it."""
    now = utc_now()
    monkeypatch.setattr("tests.app.utc_now", lambda: now)


def live_and_die(web, user="ana"):
    path = f"/v1/memories/{web.add('Plays the cello.', user=user)[0]['id']}"
    web.call("PATCH", path, {"text": "Plays the viola."})
    web.call("DELETE", path)


def types(events, user="ana"):
    return [event["type"] for event in events if event["data"]["user_id"] == user]


def test_each_users_events_arrive_signed_in_order_and_without_words(new_app, new_database):
    app = new_app(database_url=new_database())
    with receiver(app.admin) as hook, receiver(app.tenant()) as neighbour:
        live_and_die(app.admin)
        live_and_die(app.admin, "张三")
        deliver(app)
    assert types(hook.events) == types(hook.events, "张三") == LIFE and neighbour.events == []
    assert "Plays" not in json.dumps(hook.events) and len({event["id"] for event in hook.events}) == 6
    assert count(app, outbox) == count(app, deliveries) == 0


def test_the_outbox_is_emptied_when_there_is_no_sink(app):
    live_and_die(app.admin)
    assert count(app, outbox) == 3
    deliver(app)
    assert count(app, outbox) == count(app, deliveries) == 0


def test_an_event_that_commits_after_a_later_id_is_not_lost(app):
    with receiver(app.admin) as hook:
        app.admin.add("Plays the cello.")
        slow = app.engine.database.row(select(outbox))._asdict()
        execute(app, outbox.delete())
        app.admin.add("Plays the oboe.", user="bob")
        deliver(app)
        execute(app, outbox.insert().values(slow))
        deliver(app)
    assert [event["data"]["user_id"] for event in hook.events] == ["bob", "ana"]


def test_a_failing_sink_loses_nothing_and_skips_nothing(app, new_app):
    with receiver(app.admin) as hook:
        refused = []
        hook.status_for = lambda event: refused.append(event) or 503 if event["type"] == "memory.updated" else 200
        live_and_die(app.admin)
        deliver(app)
        (sink,) = app.admin.call("GET", "/v1/sinks")["sinks"]
        assert (sink["waiting"], sink["failures"], sink["last_error"]) == (2, 1, "status 503")
        hook.status_for, restarted = lambda _: 200, new_app()
        restarted.clock.advance(seconds=5)
        deliver(restarted)
    assert types(hook.events) == LIFE and hook.events[1] == refused[0]


@pytest.mark.parametrize("status", [422, 500, 503])
def test_an_event_that_is_refused_for_good_holds_back_only_its_user(app, monkeypatch, status, still):
    monkeypatch.setattr(turn, "_BATCH", 2)
    with receiver(app.admin) as hook:
        refused = []

        def status_for(event):
            if (event["data"]["user_id"], event["type"]) != ("ana", "memory.updated"):
                return 200
            refused.append(event)
            return status

        hook.status_for = status_for
        for user in ("ana", "ana", "bob"):
            live_and_die(app.admin, user)
        deliver(app)
        live_and_die(app.admin, "cat")
        deliver(app)
        assert (types(hook.events), types(hook.events, "bob"), types(hook.events, "cat")) == (LIFE[:1], LIFE, LIFE)
        (sink,) = app.admin.call("GET", "/v1/sinks")["sinks"]
        assert (len(refused), sink["waiting"], sink["last_error"]) == (1, 5, f"status {status}")
        app.admin.call("PUT", "/v1/sinks/hook", {"target": hook.target, "types": ["*.created", "*.purged"]})
        deliver(app)
    assert types(hook.events) == LIFE[::2] * 2
    assert app.admin.call("GET", "/v1/sinks")["sinks"][0]["last_error"] is None


def test_a_sink_that_is_down_is_not_tried_for_every_user(app, monkeypatch, still):
    monkeypatch.setattr(turn, "DOWN_AFTER", 2)
    monkeypatch.setattr(turn, "_LANES_AT_ONCE", 1)
    with receiver(app.admin) as hook:
        tried = []
        hook.status_for = lambda event: tried.append(event) or 503
        for user in "abcd":
            app.admin.add("Plays the cello.", user=user)
        for seconds, tries in ((0, 2), (0.5, 2), (0.5, 4), (1, 4), (1, 6)):
            app.clock.advance(seconds=seconds)
            deliver(app)
            assert len(tried) == tries
        hook.status_for = lambda _: 200
        app.clock.advance(seconds=4)
        deliver(app)
    assert [event["data"]["user_id"] for event in hook.events] == list("abcd")


def test_a_sink_that_hangs_delays_neither_another_sink_nor_an_erasure(app):
    with receiver(app.admin, "hung") as hung, receiver(app.admin, "well") as well:
        hung.answering.clear()
        live_and_die(app.admin)
        app.run_job("outbox")
        app.run_job("event delivery")
        servers.wait_until(lambda: len(well.events) == 3, 30)
        assert hung.events == [] and erase(app)["deleted"]["deliveries"] >= 3


def test_events_reach_a_redis_stream(app, redis_url):
    app.admin.call("PUT", "/v1/sinks/stream", {"target": {"kind": "redis", "url": redis_url, "stream": "told"}})
    live_and_die(app.admin)
    deliver(app)
    with redis.Redis.from_url(redis_url) as client:
        assert types([json.loads(fields[b"event"]) for _, fields in client.xrange("told")]) == LIFE


def test_a_sink_may_have_a_certificate_from_the_private_ca(new_app, tmp_path):
    (ca := trustme.CA()).cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    app, certificate = new_app(tls_ca=ca_file), ca.issue_cert("127.0.0.1")
    with receiver(app.admin, certificate=certificate) as hook, servers.redis(certificate) as url:
        app.admin.call("PUT", "/v1/sinks/stream", {"target": {"kind": "redis", "url": url}})
        live_and_die(app.admin)
        deliver(app)
    assert types(hook.events) == LIFE and count(app, deliveries) == 0


def test_events_reach_kafka_in_one_partition_for_a_user(app):
    kafka = pytest.importorskip("confluent_kafka")
    cluster = kafka.Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (broker,) = cluster.list_topics(timeout=30).brokers.values()
    brokers = f"{broker.host}:{broker.port}"
    app.admin.call("PUT", "/v1/sinks/bus", {"target": {"kind": "kafka", "servers": brokers, "tls": False}})
    live_and_die(app.admin)
    deliver(app)
    consumer = kafka.Consumer({"bootstrap.servers": brokers, "group.id": "test", "enable.auto.commit": False})
    partitions = cluster.list_topics("mnemoray-events", timeout=30).topics["mnemoray-events"].partitions
    consumer.assign([kafka.TopicPartition("mnemoray-events", number, 0) for number in partitions])
    messages = consumer.consume(3, timeout=30)
    consumer.close()
    assert types([json.loads(message.value()) for message in messages]) == LIFE
    assert len({message.partition() for message in messages}) == 1


def test_only_an_admin_sets_sinks_and_no_secret_is_shown(web):
    with receiver(web):
        agent = web.with_key(scopes=["read", "write", "review", "reveal", "train"])
        body = {"target": {"kind": "webhook", "url": "http://127.0.0.1/", "secret": SECRET}}
        answers = agent.put("/v1/sinks/hook", json=body), agent.get("/v1/sinks"), agent.delete("/v1/sinks/hook")
        assert {answer.status_code for answer in answers} == {403}
        shown = web.get("/v1/sinks").text
        assert "127.0.0.1" in shown and SECRET not in shown and "token" not in shown
        web.call("DELETE", "/v1/sinks/hook")
    assert web.call("GET", "/v1/sinks") == {"sinks": []}


def test_a_number_that_masking_let_through_is_flagged(app):
    with receiver(app.admin, types=["privacy.*"]) as hook:
        masked, leaky = app.admin.add("My card is 4111 1111 1111 1111.", "Plays the cello.")
        with app.engine.users.change(app.engine.users.at_epoch(epoch_of(app)), Cause("system", "a bug")) as change:
            change.put(replace(change.snapshot.statements[leaky["id"]], text="身份证 11010519491231002X"), "updated")
        deliver(app)
        deliver(app)
    assert [event["data"] for event in hook.events] == [{"user_id": "ana", "memory_id": leaky["id"]}]
    assert "****1111" in masked["text"]
    assert app.admin.call("GET", f"/v1/memories/{leaky['id']}/history")["history"][-1]["action"] == "flagged"
