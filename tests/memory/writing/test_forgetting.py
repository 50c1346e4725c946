from itertools import combinations

import pytest

from memory.writing.forgetting import overlapping


def everything(web, *ids):
    histories = [web.call("GET", f"/v1/memories/{memory_id}/history") for memory_id in ids]
    session = web.call("GET", "/v1/sessions/s", user_id="ana")
    return str([web.memories(status="all"), web.context(query="hold cargo", session_id="s"), session, histories])


def test_a_deleted_fact_leaves_its_statement_its_history_and_the_session(ruled):
    echo = {"role": "assistant", "content": "So you carry saffron."}
    cargo, berth = ruled.say("The hold has saffron, and the berth is K1.", echo, session_id="s")["memories"]
    ruled.say("Yes the hold has saffron", session_id="s")
    assert "saffron" in everything(ruled, berth["id"])
    ruled.call("DELETE", f"/v1/memories/{cargo['id']}")
    assert "saffron" not in everything(ruled, cargo["id"], berth["id"])
    (kept,) = ruled.memories(status="all")
    assert kept["text"][slice(*kept["evidence"])] == "berth is K1"
    assert ruled.call("GET", f"/v1/memories/{cargo['id']}/history")["history"][-1]["action"] == "deleted"
    assert ruled.get(f"/v1/memories/{cargo['id']}").status_code == 404


def test_deleting_the_current_value_does_not_revive_the_old(ruled):
    ruled.say("The berth is K1")
    ruled.call("DELETE", f"/v1/memories/{ruled.say('The berth is K2')['memories'][0]['id']}")
    assert ruled.values("berth") == []


def test_forgetting_takes_the_words_from_notes_too_and_spares_other_peoples_facts(web):
    web.say("I live in Porto.", "My brother lives in Porto.")
    web.add("The lease in Porto ends in June. The piano needs tuning.")
    assert web.say("Forget that I live in Porto.")["messages"][0]["reason"] == "forgotten"
    assert [memory["text"] for memory in web.memories(status="all")] == [
        "My brother lives in Porto.",
        "The piano needs tuning.",
    ]


@pytest.mark.parametrize("request_", ["Please forget my phone number.", "请忘掉我的电话号码。"])
def test_a_whole_slot_can_be_forgotten(web, request_):
    web.add({"slot": "phone", "value": "+44 7700 900123"}, {"slot": "residence", "value": "Graz"})
    web.say(request_)
    assert [memory["slot"] for memory in web.memories(status="all")] == ["residence"]


def test_an_edited_note_keeps_its_id_and_history_until_it_is_deleted(web):
    (note,) = web.add("The spare key is under the pot")
    path = f"/v1/memories/{note['id']}"
    edited = web.call("PATCH", path, {"text": "备用钥匙在邻居家", "tags": ["home"]})
    assert (edited["id"], edited["tags"]) == (note["id"], ["home"])
    web.add("The cat is fed at six")
    assert web.recall("Who has the spare key?")[0]["text"] == "备用钥匙在邻居家"
    evidence = [entry["evidence"] for entry in web.call("GET", f"{path}/history")["history"]]
    assert (evidence[0], evidence[-1]) == ("The spare key is under the pot", "备用钥匙在邻居家")
    web.call("DELETE", path)
    assert {entry["evidence"] for entry in web.call("GET", f"{path}/history")["history"]} == {None}


@pytest.mark.parametrize(
    ("edit", "value"),
    [
        ({"value": "Ghent"}, "Ghent"),
        ({"text": "I live in Ghent."}, "Ghent"),
        ({"text": "The Ghent train is slow."}, None),
    ],
)
def test_an_edited_fact_no_longer_serves_its_old_words(web, edit, value):
    (fact,) = web.say("I live in Leeds.", session_id="s")["memories"]
    path = f"/v1/memories/{fact['id']}"
    assert web.call("PATCH", path, edit)["value"] == value
    assert [memory["id"] for memory in web.memories(status="all")] == [fact["id"]]
    assert "Leeds" not in str([web.memories(), web.recall("Leeds"), web.context(query="Leeds", session_id="s")])
    assert "Leeds" in str(web.call("GET", f"{path}/history"))
    web.call("DELETE", path)
    assert "Leeds" not in everything(web, fact["id"])


def test_paging_gives_each_memory_once_though_some_are_deleted_meanwhile(web):
    ids = [memory["id"] for memory in web.add(*(f"Shelf {number} holds jars" for number in range(7)))]
    seen, params = [], {}
    while True:
        page = web.call("GET", "/v1/memories", user_id="ana", limit=3, **params)
        seen += [memory["id"] for memory in page["memories"]]
        web.call("DELETE", f"/v1/memories/{seen[-1]}")
        if not page["next_cursor"]:
            break
        params = {"cursor": page["next_cursor"]}
    assert seen == ids


@pytest.mark.parametrize("decided", [False, True])
def test_deleted_words_leave_the_turn_that_is_kept_for_a_reviewer(ruled, decided):
    cargo = ruled.say("The hold has saffron", session_id="s")["memories"][0]
    ruled.say("The berth seems K1", session_id="s")
    (review,) = ruled.call("GET", "/v1/reviews")["reviews"]
    assert review["previous"] == "The hold has saffron"
    if decided:
        ruled.call("POST", f"/v1/reviews/{review['id']}", {"decision": "approve"})
    ruled.call("DELETE", f"/v1/memories/{cargo['id']}")
    assert "saffron" not in str([ruled.call("GET", "/v1/reviews"), ruled.call("GET", "/v1/export", user_id="ana")])


def test_a_request_to_forget_is_not_kept_as_the_turn_before_another(ruled):
    ruled.say("I live in Porto.", "Forget that I live in Porto.", "The berth seems K1")
    assert ruled.values("berth", status="pending") == ["K1"]
    assert "Porto" not in str(ruled.call("GET", "/v1/export", user_id="ana"))


def test_forgetting_reaches_what_a_memory_said_before_an_edit(web):
    fact, note = web.add({"slot": "residence", "value": "Porto"}, "The lease in Porto ends in June.")
    web.call("PATCH", f"/v1/memories/{fact['id']}", {"value": "Graz"})
    web.call("PATCH", f"/v1/memories/{note['id']}", {"text": "The lease ends in July."})
    web.say("Forget that I live in Porto.")
    assert "Porto" not in str(web.call("GET", "/v1/export", user_id="ana"))
    assert [memory["text"] for memory in web.memories()] == ["residence: Graz", "The lease ends in July."]


def test_correcting_a_value_keeps_what_else_its_statement_said(ruled):
    rest = "The plumber comes on Friday to mend the kitchen boiler."
    (fact,) = ruled.say(f"The berth is K1. {rest}")["memories"]
    for _ in range(2):
        ruled.call("PATCH", f"/v1/memories/{fact['id']}", {"value": "K2"})
    assert [memory["text"] for memory in ruled.memories()] == ["berth: K2", rest]
    note = ruled.recall("When does the plumber come?")[0]
    assert note["text"] == rest
    ruled.call("DELETE", f"/v1/memories/{note['id']}")
    assert "plumber" not in str(ruled.call("GET", "/v1/export", user_id="ana"))


@pytest.mark.parametrize(
    "request_", ["Forget everything about my daughter.", "Forget about Anna.", "忘掉关于我女儿的一切"]
)
def test_a_person_can_be_forgotten_with_all_their_facts(web, request_):
    web.say("My daughter Anna goes to Hill School.")
    web.add({"subject": "daughter", "slot": "allergy", "value": "peanuts"}, "I grow peanuts.", "Anna lost a tooth.")
    assert web.say(request_)["messages"][0]["reason"] == "forgotten"
    assert [memory["text"] for memory in web.memories(status="all")] == ["I grow peanuts."]


def test_spans_overlap_only_where_they_share_a_character():
    spans = list(combinations(range(6), 2))
    for others in [(), *combinations(spans, 3)]:
        covered = {place for other in others for place in range(*other)}
        assert list(filter(overlapping(others), spans)) == [span for span in spans if covered & set(range(*span))]


def test_a_request_to_forget_only_small_words_deletes_nothing(web):
    rule = "[{name: r, pattern: 'wipe (?P<value>[a-z]+)', action: forget, target: likes, confidence: 1}]"
    web.call("PUT", "/v1/rules", {"document": rule})
    web.add("I keep my bicycle in the shed")
    web.say("wipe my")
    assert web.memories()[0]["text"] == "I keep my bicycle in the shed"
