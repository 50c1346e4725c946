"""Retries and errors, for both clients, against scripted answers."""

import asyncio
import inspect

import httpx
import pytest

from mnemoray import AsyncMnemoray, Mnemoray, errors

REMEMBERED = {"session_id": "s", "messages": [], "memories": []}


class Scripted:
    def __init__(self, client_class):
        self.answers, self.requests, self.waits = [], [], []
        self.client = client_class("http://server", "key", transport=httpx.MockTransport(self.answer))

    def answer(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def call(self, name, *arguments):
        result = getattr(self.client, name)(*arguments)
        return asyncio.run(result) if inspect.iscoroutine(result) else result


@pytest.fixture(params=[Mnemoray, AsyncMnemoray])
def server(request, monkeypatch):
    scripted = Scripted(request.param)

    async def wait(seconds):
        scripted.waits.append(seconds)

    monkeypatch.setattr("time.sleep", scripted.waits.append)
    monkeypatch.setattr("asyncio.sleep", wait)
    return scripted


def test_every_try_of_a_call_has_one_idempotency_key_and_the_next_call_another(server):
    done = httpx.Response(200, json=REMEMBERED)
    server.answers = [httpx.ReadTimeout("slow"), httpx.Response(503), done, done]
    assert [server.call("remember", "ana", "hello").session_id for _ in range(2)] == ["s", "s"]
    first, second, third, other = (request.headers["Idempotency-Key"] for request in server.requests)
    assert first == second == third != other


def test_retry_after_is_obeyed(server):
    server.answers = [httpx.Response(429, headers={"Retry-After": "7"}), httpx.Response(200, json=REMEMBERED)]
    server.call("remember", "ana", "hello")
    assert 7 <= server.waits[0] < 8


def test_retries_back_off_and_end(server):
    server.answers = [httpx.ConnectError("refused")] * 4
    with pytest.raises(errors.UnavailableError, match="No answer from server"):
        server.call("recall", "ana", "home")
    assert len(server.waits) == 3 and server.waits == sorted(server.waits)


def test_a_refusal_is_typed_and_not_retried(server):
    problem = {"title": "Conflict", "status": 409, "code": "id_reused", "detail": "Use a new id."}
    server.answers = [httpx.Response(409, json=problem)]
    with pytest.raises(errors.ConflictError, match="Use a new id") as refusal:
        server.call("remember", "ana", "hello")
    assert (refusal.value.code, refusal.value.status, server.waits) == ("id_reused", 409, [])


@pytest.mark.parametrize("id", ["..", "../keys/1", "a?b#c"])
def test_an_id_stays_inside_its_path(server, id):
    server.answers = [httpx.Response(204)]
    server.call("delete_memory", id)
    assert server.requests[0].url.path == f"/v1/memories/{id}"
    assert server.requests[0].url.raw_path.count(b"/") == 3


def test_the_environment_gives_the_defaults(monkeypatch):
    monkeypatch.setenv("MNEMORAY_URL", "https://memory.example.com")
    monkeypatch.setenv("MNEMORAY_API_KEY", "key")
    assert Mnemoray().url == "https://memory.example.com"
    monkeypatch.delenv("MNEMORAY_API_KEY")
    with pytest.raises(errors.UnauthenticatedError, match="MNEMORAY_API_KEY"):
        Mnemoray()


def test_a_write_outlasts_an_outage_of_a_server_that_has_answered_and_a_read_does_not(server, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: sum(server.waits))
    no_route = httpx.Response(404, text="Path '/v1/remember' not found. Ping http://.../-/routes for available routes.")
    outage = [httpx.Response(500, text="Internal Server Error"), no_route, *[httpx.ConnectError("refused")] * 12]
    server.answers = [*outage, httpx.Response(200, json=REMEMBERED)]
    assert server.call("remember", "ana", "hello").session_id == "s"
    server.answers = outage[:4]
    with pytest.raises(errors.UnavailableError):
        server.call("context", "ana")
    server.answers, before = outage * 10, sum(server.waits)
    with pytest.raises(errors.UnavailableError):
        server.call("remember", "ana", "hello")
    assert 60 <= sum(server.waits) - before <= 64


def test_a_write_to_an_address_that_never_answered_fails_soon(server):
    server.answers = [httpx.ConnectError("refused")] * 4
    with pytest.raises(errors.UnavailableError, match="is it running"):
        server.call("remember", "ana", "hello")


def test_the_services_own_500_is_not_retried(server):
    problem = {"title": "Internal Server Error", "status": 500, "code": "internal_error", "detail": "See the log."}
    server.answers = [httpx.Response(500, json=problem)]
    with pytest.raises(errors.MnemorayError, match="See the log"):
        server.call("remember", "ana", "hello")


@pytest.mark.parametrize("call", [("create_key",), ("create_tenant", "acme"), ("roll_back", "tagger")])
def test_a_call_that_would_act_twice_is_retried_only_if_it_was_not_read(server, call):
    server.answers = [httpx.ConnectError("refused"), httpx.Response(429), httpx.ReadError("cut"), httpx.Response(500)]
    for _ in range(2):
        with pytest.raises(errors.UnavailableError, match="may have taken effect"):
            server.call(*call)
    assert len(server.waits) == 2 and not server.answers


@pytest.mark.parametrize(
    ("call", "is_patient"),
    [
        (("batch_items", [{"op": "get"}, {"op": "search"}]), False),
        (("batch_items", [{"op": "get"}, {"op": "put"}]), True),
        (("call_tool", "ana", "recall", {}), False),
        (("call_tool", "ana", "remember", {}), True),
        (("device_affinity", "one", "other"), False),
    ],
)
def test_only_a_post_that_writes_is_tried_for_long(server, call, is_patient):
    server.answers = [*[httpx.Response(503)] * 5, httpx.Response(409)]
    with pytest.raises(errors.ConflictError if is_patient else errors.UnavailableError):
        server.call(*call)
