"""A webhook endpoint on loopback, which checks each signature as a consumer would."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks.webhooks import Webhook

from memory.events.delivery import Couriers

SECRET = "whsec_" + "c2VjcmV0" * 4


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        event = Webhook(SECRET).verify(body, dict(self.headers))
        self.server.answering.wait()
        status = self.server.status_for(event)
        if status == 200:
            self.server.events.append(event)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiver(web, name="hook", **fields):
    """Sets itself as a sink of the tenant."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.events, server.status_for, server.answering = [], lambda _: 200, threading.Event()
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        target = {"kind": "webhook", "url": f"http://127.0.0.1:{server.server_port}/token", "secret": SECRET}
        web.put(f"/v1/sinks/{name}", json={"target": target, **fields}).raise_for_status()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


def deliver(app):
    app.run_job("outbox")
    app.run_job("event delivery")
    app.engine.part(Couriers).wait()
