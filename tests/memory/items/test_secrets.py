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


def namespaces(app):
    return run(app.admin, {"op": "namespaces"})[0]["namespaces"]


def test_an_erasure_counts_the_shared_items_that_may_be_the_persons_and_keeps_them(app):
    run(app.admin, put("users", "ana"), put("org", "ana"), put("docs"))
    asked = {"user_id": "docs", "shared_items": True}
    assert app.admin.with_key(user_id="docs").post("/v1/erasures", json=asked).status_code == 403
    receipt = app.admin.call("GET", f"/v1/erasures/{erase(app)['id']}/receipt")
    assert receipt["statement"]["shared_items_left"] == 1
    assert namespaces(app) == [["docs"], ["org", "ana"]]


def test_shared_items_are_erased_on_request_and_no_restore_brings_them_back(new_app, tmp_path):
    app = new_app(backup_dir=tmp_path / "shelf")
    run(app.admin, put("ana", "prefs"), put("org", "ana"), put("anabel", "prefs"), put("docs"))
    backup = app.admin.call("POST", "/v1/backups")
    erasure = erase(app, shared_items=True)
    assert (erasure["deleted"]["shared items"], erasure["shared_items_left"]) == (2, 0)
    app.admin.call("POST", f"/v1/backups/{backup['id']}/restore")
    assert namespaces(app) == [["anabel", "prefs"], ["docs"]]
