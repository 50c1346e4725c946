import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mnemoray.wire.entities import state_hash


@pytest.fixture
def upstream(app):
    """A business system whose `orders` are, for each user that it knows, states by id."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.wanted.append(asked["want"])

            def listed(id, state):
                return {"type": "order", "id": id} | (
                    {"state": state} if asked["want"] == "states" else {"state_hash": state_hash(state)}
                )

            known = [user for user in asked["user_ids"] if user in server.orders]
            users = [{"user_id": u, "entities": [listed(*one) for one in server.orders[u].items()]} for u in known]
            server.meanwhile(asked["want"])
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps({"users": users}).encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.orders, server.wanted, server.status, server.meanwhile = {}, [], 200, lambda _: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    document = f"reconcile: {{url: 'http://127.0.0.1:{server.server_port}/', types: [order]}}"
    app.admin.call("PUT", "/v1/cdc-mapping", {"document": document})
    yield server
    server.shutdown()
    server.server_close()


def reconciled(app):
    app.admin.call("POST", "/v1/reconciliations")
    app.run_job("reconciliation")
    return app.admin.call("GET", "/v1/reconciliations")["reconciliations"][0]


def test_changed_missing_and_deleted_entities_are_repaired(app, upstream, things_of):
    things = things_of(app.admin)
    for id in ("same", "changed", "gone"):
        things.put("order", id, status="paid")
    things.put("device", "unlisted")
    things.put("order", "unknown", user="bob")
    upstream.orders["ana"] = {"same": {"status": "paid"}, "changed": {"status": "sent"}, "missing": {"status": "new"}}
    report = reconciled(app)
    assert [report[name] for name in ("status", "mismatch_rate", "repaired", "unanswered")] == ["succeeded", 0.75, 3, 1]
    assert things.states() == upstream.orders["ana"] | {"unlisted": {}} and things.all("bob")
    assert reconciled(app)["mismatched"] == 0


def test_one_in_ten_thousand_is_reported_and_left(app, upstream):
    upstream.orders["ana"] = {str(n): {} for n in range(10_000)}
    for start in range(0, 10_000, 1000):
        entities = [{"type": "order", "id": str(n), "state": {}} for n in range(start, start + 1000)]
        app.admin.call("POST", "/v1/entities", {"user_id": "ana", "entities": entities})
    upstream.orders["ana"]["1"] = {"status": "sent"}
    report = reconciled(app)
    assert (report["mismatch_rate"], report["repaired"], upstream.wanted) == (0.0001, 0, ["hashes"])
    upstream.orders["ana"]["2"] = {"status": "sent"}
    assert reconciled(app)["repaired"] == 2


def test_a_repair_spares_what_changed_meanwhile(app, upstream, things_of):
    things = things_of(app.admin)
    things.put("order", "1", status="new")
    upstream.orders["ana"] = {"1": {"status": "paid"}}
    upstream.meanwhile = lambda want: want == "states" and things.put("order", "1", status="sent")
    assert reconciled(app)["repaired"] == 0 and things.states() == {"1": {"status": "sent"}}


def test_a_failing_endpoint_fails_the_nightly_run_and_deletes_nothing(app, upstream, things_of):
    things_of(app.admin).put("order", "1")
    upstream.orders["ana"], upstream.status = {}, 500
    app.run_job("nightly reconciliation")
    app.clock.advance(days=1)
    app.run_job("nightly reconciliation")
    app.run_job("reconciliation")
    (report,) = app.admin.call("GET", "/v1/reconciliations")["reconciliations"]
    assert report["status"] == "failed" and "500" in report["error"] and things_of(app.admin).all()
