import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook

from memory.writing.business import MAX_ANSWER_BYTES, BusinessCheck, Verdict

SECRET = "whsec_" + base64.b64encode(b"a key for these tests").decode()
PAYLOAD = {"id": "op_1", "action": "cancel", "evidence": "取消退款"}
ALLOWED = (200, '{"allowed": true}')
SILENCE, HANG_UP = (0, "silence"), (0, "hang up")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.seen.append((dict(self.headers), self.rfile.read(int(self.headers["content-length"]))))
        status, body = answer = server.answers[min(len(server.seen), len(server.answers)) - 1]
        if answer == SILENCE:
            server.done.wait()
        if status:
            self.send_response(status)
            self.send_header("location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.done = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/check"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def check(clock):
    check = BusinessCheck(deadline_s=30, first_pause_s=0, clock=lambda: clock[0])
    yield check
    check.close()


def test_a_refusal_comes_with_its_reason(endpoint, check):
    endpoint.answers = [(200, '{"allowed": false, "reason": "已打款", "confidence": 0.9, "extra": 1}')]
    assert check.ask(endpoint.url, None, PAYLOAD) == Verdict(False, "已打款", 0.9)
    assert "webhook-signature" not in endpoint.seen[0][0]


def test_every_try_is_signed_under_one_id(endpoint, check):
    endpoint.answers = [(503, ""), HANG_UP, (429, ""), ALLOWED]
    assert check.ask(endpoint.url, SECRET, PAYLOAD) == Verdict(True, "", 1.0)
    assert [Webhook(SECRET).verify(body, headers) for headers, body in endpoint.seen] == [PAYLOAD] * 4
    assert {headers["webhook-id"] for headers, _ in endpoint.seen} == {"op_1"}


@pytest.mark.parametrize(
    "answer",
    [
        (200, "yes"),
        (200, "{}"),
        (200, '{"allowed": "false"}'),
        (200, '{"allowed": true, "confidence": 7}'),
        (200, '{"allowed": true}' + " " * MAX_ANSWER_BYTES),
        (307, '{"allowed": true}'),
        (404, '{"allowed": true}'),
    ],
    ids=lambda answer: f"{answer[0]} {answer[1][:36]}",
)
def test_a_malformed_answer_or_redirect_is_no_answer(endpoint, check, answer):
    endpoint.answers = [answer, ALLOWED]
    assert check.ask(endpoint.url, None, PAYLOAD) is None
    assert len(endpoint.seen) == 1


def test_silence_ends_at_the_deadline(endpoint):
    endpoint.answers = [SILENCE]
    check = BusinessCheck(deadline_s=0.1)
    assert check.ask(endpoint.url, None, PAYLOAD) is None
    check.close()


def test_nothing_is_sent_unsigned_when_the_secret_is_bad(endpoint, check):
    assert check.ask(endpoint.url, "whsec_", PAYLOAD) is None
    assert endpoint.seen == []


def test_a_failing_endpoint_gets_five_tries_then_rest_then_a_trial(endpoint, check, clock):
    endpoint.answers = [(500, "")] * 10 + [ALLOWED]
    for tries in (5, 10, 10):
        assert check.ask(endpoint.url, None, PAYLOAD) is None
        assert len(endpoint.seen) == tries
    assert check.ask(endpoint.url + "/other", None, PAYLOAD).allowed
    clock[0] = 60
    assert check.ask(endpoint.url, None, PAYLOAD).allowed
