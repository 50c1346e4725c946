import pytest
from sqlalchemy import func, select

from memory.stores.schema import records
from tests.memory.ruled import said, with_rules

UNSURE = "The berth seems K7 near Quay Street"


@pytest.fixture
def ruled(web):
    return with_rules(web)


def queue(web, **params):
    return web.call("GET", "/v1/reviews", **params)["reviews"]


def decide(web, decision, **fields):
    return web.call("POST", f"/v1/reviews/{queue(web)[0]['id']}", {"decision": decision, **fields})


def samples(web):
    tenant = web.call("GET", "/v1/keys")["keys"][0]["tenant"]
    query = select(func.count()).where(records.c.task == "train", records.c.tenant == tenant)
    return web.app.state.engine.database.row(query)[0]


def test_an_unsure_fact_waits_while_its_statement_is_recallable(ruled):
    assert ruled.say(UNSURE)["messages"][0]["reason"] == "review"
    assert [(review["user_id"], review["reason"]) for review in queue(ruled)] == [("ana", "low_confidence")]
    assert [(memory["kind"], memory["text"]) for memory in ruled.recall("berth")] == [("note", UNSURE)]
    waiting = queue(ruled)[0]["id"]
    decide(ruled, "approve")
    assert [(memory["id"], memory["confidence"]) for memory in ruled.memories(status="all")] == [(waiting, 1.0)]
    approval = [e for e in ruled.call("GET", f"/v1/memories/{waiting}/history")["history"] if e["action"] == "approved"]
    assert (approval[0]["operator"], queue(ruled), samples(ruled)) == ("admin", [], 1)
    assert ruled.post(f"/v1/reviews/{waiting}", json={"decision": "reject"}).status_code == 409


def test_a_late_approval_does_not_displace_a_newer_value(ruled):
    ruled.say(said(UNSURE, 1), said("The berth is K2", 2))
    decide(ruled, "approve")
    assert (ruled.values("berth"), ruled.values("berth", status="superseded")) == (["K2"], ["K7"])


def test_a_correction_must_stand_in_the_statement(ruled):
    ruled.say(UNSURE)
    response = ruled.post(f"/v1/reviews/{queue(ruled)[0]['id']}", json={"decision": "correct", "value": "Elsewhere"})
    assert response.status_code == 422
    (fact,) = decide(ruled, "correct", slot="residence", value="quay street", subject="dad")["memories"]
    assert (fact["subject"], fact["slot"], fact["text"][slice(*fact["evidence"])]) == (
        "father",
        "residence",
        "Quay Street",
    )


def test_a_rejected_fact_is_not_proposed_again_and_its_sample_goes_with_its_words(ruled):
    ruled.say(UNSURE)
    decide(ruled, "reject")
    ruled.say(UNSURE)
    assert (queue(ruled), samples(ruled)) == ([], 1)
    (note,) = ruled.memories(status="all")
    ruled.call("DELETE", f"/v1/memories/{note['id']}")
    assert samples(ruled) == 0


def test_an_unsure_denial_ends_nothing_until_it_is_approved(ruled):
    ruled.say("The berth is K1", "The ship drifted from K1")
    assert ruled.values("berth") == ["K1"]
    decide(ruled, "approve")
    assert ruled.values("berth") == []


def test_the_queue_is_paged_and_kept_within_the_key(ruled, shared_app):
    for user in "abc":
        ruled.say(UNSURE, user=user)
    page = ruled.call("GET", "/v1/reviews", limit=2)
    assert [review["user_id"] for review in page["reviews"] + queue(ruled, cursor=page["next_cursor"])] == list("abc")
    assert [review["user_id"] for review in queue(ruled.with_key(scopes=["review"], user_id="b"))] == ["b"]
    assert queue(shared_app.tenant()) == queue(ruled, user_id="nobody") == []
