"""Rules, slots and the business check, through the routes."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memory.policy.tenants import REFRESH_S
from tests.memory.ruled import RULES, with_rules

CANCEL = "Please cancel my refund for order 88231."


@pytest.fixture
def business():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if server.answer else 500)
            self.end_headers()
            self.wfile.write(json.dumps(server.answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answer, server.url = [], None, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def refunds(web, **params):
    return [memory for memory in web.memories(**params) if memory["slot"] == "refund"]


def test_new_rules_reach_another_replica_with_no_restart(app):
    other = app.replica().admin
    other.say("The berth is K1")
    with_rules(app.admin)
    time.sleep(REFRESH_S)
    other.say("The berth is K2")
    assert other.values("berth") == ["K2"]


@pytest.mark.parametrize(
    ("path", "document", "named"),
    [
        ("rules", "rules: [", "line"),
        ("rules", "[{name: r, pattern: '(?=a)', action: cancel, target: refund, confidence: 1}]", "RE2"),
        ("rules", "[{name: r, pattern: a, action: cancel, target: nowhere, confidence: 1}]", "nowhere"),
        ("slots", "berth: {sevral: true}", "sevral"),
        ("slots", "cargo: {}", "berth"),
    ],
)
def test_a_bad_policy_is_refused_and_the_old_one_stays(ruled, path, document, named):
    response = ruled.put(f"/v1/{path}", json={"document": document})
    assert (response.status_code, named in response.json()["detail"]) == (422, True)
    assert ruled.call("GET", "/v1/rules") == {"version": 1, "document": RULES}
    assert ruled.say("The berth is K1")["memories"][0]["value"] == "K1"


def test_with_no_endpoint_an_operation_is_the_users_claim(web):
    web.say("Don't cancel my refund for order 88231.", "别取消退款")
    assert refunds(web) == []
    web.say(CANCEL)
    assert [(m["subject_id"], m["value"], m["details"]["check"]) for m in refunds(web)] == [
        ("88231", "cancel", "unverified")
    ]


def test_the_order_comes_from_the_session_when_the_message_has_none(web):
    web.say("I have a question about order 55190.", session_id="s")
    web.say("取消退款", session_id="s")
    assert [memory["subject_id"] for memory in refunds(web)] == ["55190"]


def test_an_allowed_operation_multiplies_the_confidences(web, business):
    web.call("PUT", "/v1/business-endpoint", {"url": business.url})
    business.answer = {"allowed": True, "confidence": 0.9}
    (fact,) = web.say(CANCEL)["memories"]
    (asked,) = business.asked
    assert (asked["user_id"], asked["action"], asked["reference"]) == ("ana", "cancel", "88231")
    assert (fact["status"], fact["confidence"]) == ("active", pytest.approx(0.9 * asked["confidence"]))


def test_a_refused_operation_is_only_a_note_with_the_reason(web, business):
    web.call("PUT", "/v1/business-endpoint", {"url": business.url})
    business.answer = {"allowed": False, "reason": "already paid out"}
    (note,) = web.say(CANCEL)["memories"]
    assert (note["kind"], note["details"]["reason"], refunds(web, status="all")) == ("note", "already paid out", [])
    assert "already paid out" in web.context()["prompt"]


def test_no_answer_means_pending_until_there_is_one(app, business):
    app.admin.call("PUT", "/v1/business-endpoint", {"url": business.url})
    assert app.admin.say(CANCEL)["degraded"] == ["business_check"]
    assert (len(business.asked), refunds(app.admin), len(refunds(app.admin, status="pending"))) == (5, [], 1)
    business.answer = {"allowed": True}
    app.clock.advance(minutes=2)
    app.replica().run_job("business checks")
    assert len(refunds(app.admin)) == 1


def test_an_operation_whose_slot_is_removed_while_it_waits_is_left_a_note(app, business):
    web, rule = (
        app.admin,
        "{name: moor, pattern: 'moor at (?P<value>K1)', action: assert, target: berth, confidence: 1}",
    )
    web.call("PUT", "/v1/slots", {"document": "berth: {business: true}"})
    web.call("PUT", "/v1/rules", {"document": f"rules: [{rule}]"})
    web.call("PUT", "/v1/business-endpoint", {"url": business.url})
    assert web.say("Please moor at K1")["degraded"] == ["business_check"]
    web.call("PUT", "/v1/rules", {"document": "rules: []"})
    web.call("PUT", "/v1/slots", {"document": "{}"})
    business.answer = {"allowed": True}
    app.clock.advance(minutes=2)
    app.replica().run_job("business checks")
    assert [memory["kind"] for memory in web.memories(status="all")] == ["note"]
