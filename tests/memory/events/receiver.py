"""A webhook endpoint on loopback, which checks each signature as a consumer would."""

import ssl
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
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiver(web, name="hook", certificate=None, **fields):
    """Sets itself as a sink of the tenant."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.events, server.status_for, server.answering = [], lambda _: 200, threading.Event()
        server.answering.set()
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/token"
        server.target = {"kind": "webhook", "url": url, "secret": SECRET}
        web.put(f"/v1/sinks/{name}", json={"target": server.target, **fields}).raise_for_status()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


def deliver(app):
    app.run_job("outbox")
    app.run_job("event delivery")
    app.engine.part(Couriers).wait()
