"""Requests generated from the OpenAPI spec, valid and not, never get a 500. FUZZ_EXAMPLES sets how many a route."""

import os
import socket
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
# An allow-list, so that a new route which calls a URL is never given a generated one.
RESOURCES = {
    *("archive", "audit", "cdc", "clusters", "context", "devices", "digest", "entities", "entity", "entity-types"),
    *("erasures", "events", "export", "extract", "feedback", "grants", "habits", "import", "inspection", "keys"),
    *("memories", "memory-health", "outcomes", "people", "predict", "preferences", "rate-limits", "recall"),
    *("relations", "remember", "resolve", "reviews", "rules", "sessions", "shortcuts", "signing-key", "slot-report"),
    *("slots", "training", "trials", "user-settings", "vault", "vectors", "visitors"),
}


@pytest.fixture(autouse=True)
def no_connections(monkeypatch, shared_app):
    def refuse(*_, **__):
        raise AssertionError("A generated request made the server reach out.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def aim(case, known):
    """Random ids all end in a 404, before most of the code."""
    for part in (case.body, case.query, case.path_parameters):
        if isinstance(part, dict):
            part.update({name: known[name] for name in part.keys() & known.keys()})


def failures_of(operation, web, known, statuses):
    failures = []

    @seed(EXAMPLES)
    @settings(max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 3))
    def check(case, luck):
        if luck < 3:
            aim(case, known)
        response = case.call(headers={"Authorization": web.headers["Authorization"]})
        statuses[response.status_code] += 1
        is_problem = response.headers.get("content-type") == ["application/problem+json"]
        if response.status_code >= 500 or (response.status_code >= 400 and not is_problem):
            failures.append((operation.label, response.status_code, case.path_parameters, case.query, case.body))

    check()
    return failures[:1]


def test_no_generated_request_gets_a_server_error(shared_app):
    spec = shared_app.admin.app.openapi()
    schema = schemathesis.openapi.from_asgi("/openapi.json", shared_app.admin.app)
    schema.config.generation.update(with_security_parameters=False)  # Or a quarter of the requests would lack a key.
    routes = [(path, method) for path in spec["paths"] for method in spec["paths"][path]]
    routes = [(path, method) for path, method in routes if path.startswith("/v1/") and path.split("/")[2] in RESOURCES]
    assert len(routes) > 60
    web, failures, statuses = shared_app.tenant(), [], Counter()
    for number, (path, method) in enumerate(routes):
        (memory,) = web.add({"slot": "diet", "value": "vegan"}, user=(user := f"user {number}"))
        failures += failures_of(schema[path][method], web, {"user_id": user, "memory_id": memory["id"]}, statuses)
    assert failures == []
    print(f"{len(routes)} routes: {statuses}")
    assert statuses[200] > statuses.total() / 5, "Most requests were refused before they reached any code."
