from cluster.cli.operations import described
from memory.errors import UnavailableError
from mnemoray.wire.operations import Inspection


def inspect(web, user="ana", **params):
    return Inspection.model_validate(web.call("GET", "/v1/inspection", user_id=user, **params))


def test_an_inspection_shows_every_layer_and_each_step_and_changes_nothing(web):
    web.say("I live in Porto.", session_id="chat")
    web.call("POST", "/v1/entities", {"user_id": "ana", "entities": [{"type": "order", "id": "A-17", "state": {}}]})
    found = inspect(web)
    assert found.sessions[0].turns[0].text == "I live in Porto." and "Porto" in found.prompt
    assert "Porto" in [memory.value for memory in found.memories] and found.entities[0].id == "A-17"
    assert found.audit[0].revision == found.revision == inspect(web).revision and not found.degraded
    printed = "\n".join(described(found))
    for expected in ("Session layer", "user.residence = Porto", "A-17", "Meta layer", "revision check", " ms"):
        assert expected in printed
    assert len(inspect(web, limit=1).audit) == 1


def test_an_inspection_tells_an_erased_user_from_an_unknown_one_and_keeps_to_the_key(shared_app, web):
    web.add("Prefers aisles.")
    assert inspect(shared_app.tenant()).revision is None
    assert web.with_key(scopes=["read"]).get("/v1/inspection?user_id=ana").status_code == 403
    web.call("POST", "/v1/erasures", {"user_id": "ana"})
    erased = inspect(web)
    assert erased.revision is None and len(erased.erasures) == 1 and not inspect(web, "Ana").erasures


def test_a_step_that_fails_is_named_and_the_rest_is_still_shown(shared_app, web, monkeypatch):
    def down(*_):
        raise UnavailableError("Redis did not answer.")

    web.say("I live in Porto.", session_id="chat")
    monkeypatch.setattr(shared_app.engine.volatile, "get", down)
    found = inspect(web)
    assert found.degraded == ["sessions"] and "Porto" in found.prompt
