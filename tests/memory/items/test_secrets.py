import json

from tests.memory.erasure.steps import erase

VALUE = {
    "site": "the rowing club",
    "max_tokens": 100000,
    "dbPassword": "tulips",
    "credentials": {"backup": ["crocus"]},
    "account_number": 48213377,
    "note": "my PIN is 9173",
}
SECRETS = ("tulips", "crocus", "48213377", "9173")


def run(web, *operations):
    return web.call("POST", "/v1/items/batch", {"operations": operations})["results"]


def put(*namespace, **fields):
    return {"op": "put", "namespace": namespace, "key": "k", "value": VALUE, **fields}


def test_a_value_comes_back_whole_and_its_secrets_reach_neither_the_encoder_nor_a_masked_export(app):
    web, real, seen = app.admin, app.encoder.model.encode, []
    app.encoder.encode = lambda texts, **options: seen.extend(texts) or real(texts, **options)
    run(web, put("users", "ana", texts=[json.dumps(VALUE), *SECRETS[:3], VALUE["note"]]))
    (found,) = run(web, {"op": "search", "prefix": ["users", "ana"], "query": "boats, password: tulips"})[0]["items"]
    assert found["value"] == VALUE and found["score"]
    masked, whole = (web.call("GET", "/v1/export", user_id="ana", reveal=reveal)["records"] for reveal in (False, True))
    for shown in (str(seen), masked[-1]["value"]):
        assert "rowing club" in shown and "100000" in shown and not any(secret in shown for secret in SECRETS)
    assert json.loads(whole[-1]["value"]) == VALUE


def test_texts_that_wait_for_the_encoder_are_masked_too(app):
    app.encoder.down = True
    run(app.admin, put("users", "ana", texts=["tulips"]))
    assert "tulips" not in str(app.admin.call("GET", "/v1/export", user_id="ana"))


def test_an_erasure_takes_the_shared_items_whose_namespace_names_the_person(app):
    run(app.admin, put("ana", "prefs"), put("org", "ana"), put("anabel", "prefs"), put("docs"))
    assert erase(app)["deleted"]["shared items"] == 2
    assert run(app.admin, {"op": "namespaces"})[0]["namespaces"] == [["anabel", "prefs"], ["docs"]]
