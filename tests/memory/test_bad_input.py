"""Bad input gets a 4xx that names the field and the cause, and stores nothing."""

import json

import pytest

GOOD = {"role": "user", "content": "I keep my passport in the top drawer."}
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"user_id": ""}, "user_id"),
        ({"user_id": "  "}, "user_id: is blank"),
        ({"user_id": 7}, "user_id"),
        ({"user_id": "a\0"}, "user_id: contains a NUL"),
        ({"user_id": "\ud800"}, "user_id: contains a lone surrogate"),
        ({"session_id": ""}, "session_id"),
        ({"timezone": "Mars/Olympus"}, "timezone: is not an IANA"),
        ({"timezone": "../../etc"}, "timezone: is not an IANA"),
        ({"timezone": "Europe"}, "timezone: is not an IANA"),
        ({"messages": []}, "messages"),
        ({"messages": "hello"}, "messages"),
        ({"messages": [GOOD] * 1001}, "at most 1000"),
        ({"messages": [GOOD, {"role": "robot", "content": "x"}]}, "messages.1.role"),
        ({"messages": [GOOD, {"role": "user", "content": 5}]}, "messages.1.content"),
        ({"messages": [GOOD, {"role": "user", "content": [{"text": 5}]}]}, "messages.1.content"),
        ({"messages": [GOOD, {"role": "user", "content": "a\0b"}]}, "messages.1.content: contains a NUL"),
        ({"messages": [GOOD, {"role": "user", "content": "a\udfffb"}]}, "messages.1.content: contains a lone"),
        ({"messages": [GOOD | {"timestamp": "yesterday"}]}, "messages.0.timestamp: is not an ISO"),
        ({"messages": [GOOD | {"timestamp": 1700000000}]}, "messages.0.timestamp: is not an ISO"),
        ({"messages": [GOOD | {"timestamp": "0001-01-01T00:00:00+14:00"}]}, "outside the years"),
        ({"sesion_id": "s"}, "sesion_id"),
        ({"\ud800": 1}, "lone surrogate"),
    ],
)
def test_a_bad_request_is_refused_whole(web, change, named):
    body = json.dumps({"user_id": "ana", "messages": [GOOD]} | change)
    response = web.post("/v1/remember", content=body, headers=JSON)
    assert (response.status_code, response.headers["content-type"]) == (422, "application/problem+json")
    assert response.json()["code"] == "invalid_request"
    assert named in response.json()["detail"]
    assert "passport" not in response.text
    assert web.memories() == []


@pytest.mark.parametrize(
    "body", [b"{", b"\xff\xfe\x00", b"[" * 100_000, b"", b"null", b'{"limit": 1' + b"0" * 5000 + b"}"]
)
def test_a_body_that_is_not_a_json_object_is_refused(web, body):
    response = web.post("/v1/recall", content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert "body" in response.json()["detail"]


def test_a_body_past_the_limit_is_refused_with_or_without_a_length(web):
    chunks = [b" " * (1 << 20)] * 17
    for content in (b"".join(chunks), iter(chunks)):
        response = web.post("/v1/remember", content=content, headers=JSON)
        assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_a_missing_user_is_never_everyone_and_an_unknown_one_is_empty(web):
    web.add("I sing in a choir")
    assert web.get("/v1/memories").status_code == web.get("/v1/memories?user_id=").status_code == 422
    assert web.memories("nobody") == web.recall("choir", "nobody") == []
    assert web.context("nobody") == {"prompt": "", "tokens": 0, "memories": [], "entities": [], "degraded": []}


@pytest.mark.parametrize("memory_id", ["0" * 32, "%00", "张三", "x" * 500])
def test_an_unknown_id_is_not_found(web, memory_id):
    assert web.get(f"/v1/memories/{memory_id}").json()["code"] == "not_found"


def test_one_bad_memory_stores_none(web):
    for bad, named in (({"slot": "shoe", "value": "9"}, "1.slot"), ({"slot": "email", "value": "none"}, "1.value")):
        response = web.post("/v1/memories", json={"user_id": "ana", "memories": [{"text": "Fine"}, bad]})
        assert named in response.json()["detail"]
    assert web.memories() == []


def test_the_openapi_document_has_examples(web):
    schemas = web.call("GET", "/openapi.json")["components"]["schemas"]
    for name, path in (
        ("Remember", "remember"),
        ("Recall", "recall"),
        ("GetContext", "context"),
        ("AddMemories", "memories"),
    ):
        web.call("POST", f"/v1/{path}", schemas[name]["examples"][0])
