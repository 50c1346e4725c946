import json
import math
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mnemoray.wire.inference import Operation, Utterance
from models.settings import ModelSettings
from models.taggers.endpoint import UNSCORED, EndpointError
from models.taggers.engines import load_tagger
from tests.models.taggers.slots import SLOTS

TEXT = "My aunt moved to Porto in May, card ****4242."


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.seen, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def ask(server, reply):
    server.reply = reply
    url = f"http://127.0.0.1:{server.server_port}/v1"
    tagger = load_tagger(ModelSettings(tagger_url=url, tagger_model="m", tagger_api_key="k"))
    return tagger.tag([Utterance(TEXT)], "", SLOTS)[0]


def completion(*changes, odds=None):
    base = {"action": "assert", "subject": "aunt", "target": "residence", "value": "Porto", "when": "in May"}
    content = json.dumps({"kind": "statement", "operations": [base | change for change in changes]})
    tokens = [{"token": t, "logprob": math.log((odds or {}).get(t, 1))} for t in re.findall(r"\w+|\W", content)]
    return {"choices": [{"message": {"content": content}, "logprobs": odds and {"content": tokens}}]}


def test_it_asks_with_the_key_and_the_schema_and_points_at_the_evidence(server):
    reading = ask(server, completion({"value": "porto"}))
    assert reading.operations == [Operation("assert", "aunt", "residence", "Porto", (17, 22), UNSCORED, "in May")]
    [(path, authorization, body)] = server.seen
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer k", "m")
    assert "residence" in json.dumps(body["response_format"])


@pytest.mark.parametrize(
    "change", [{"value": v} for v in ("Lisbon", "Port", "", ",", "4242", "card ****4242")] + [{"target": "refund"}]
)
def test_what_the_text_does_not_bear_out_is_dropped(server, change):
    assert ask(server, completion(change)).operations == []


def test_an_invented_person_or_time_is_not_passed_on(server):
    [operation] = ask(server, completion({"subject": "father", "when": "2019"})).operations
    assert (operation.subject, operation.when) == ("someone", None)


def test_confidence_is_the_probability_of_each_operations_own_tokens(server):
    reply = completion({}, {"target": "hometown"}, odds={"Porto": 0.9, "hometown": 0.5, "May": 0.1})
    assert [op.confidence for op in ask(server, reply).operations] == pytest.approx([0.9, 0.45])


def test_an_answer_off_the_schema_leaves_a_note(server):
    reading = ask(server, {"choices": [{"message": {"content": "Sure! Here is"}}]})
    assert (reading.kind, reading.operations) == ("statement", [])


@pytest.mark.parametrize("status", [200, 500])
def test_a_failure_is_an_error_that_quotes_nothing(server, status):
    server.status = status
    with pytest.raises(EndpointError) as failure:
        ask(server, {"error": TEXT})
    assert "Porto" not in str(failure.value)
