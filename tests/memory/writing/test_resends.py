from tests.memory.ruled import said


def outcomes(result):
    return [message["outcome"] for message in result["messages"]]


def assistant(content):
    return {"role": "assistant", "content": content}


def test_a_resent_history_brings_back_neither_the_replaced_nor_the_deleted(ruled):
    history = ["The berth is K1", assistant("Noted."), "The hold has tin"]
    first = ruled.say({"role": "system", "content": "Turn 1"}, *history, session_id="s")
    ruled.call("DELETE", f"/v1/memories/{first['memories'][1]['id']}")
    ruled.say("The berth is K2")
    again = ruled.say({"role": "system", "content": "Turn 2"}, *history, "The hold has wool", session_id="s")
    assert outcomes(again) == ["skipped", "duplicate", "duplicate", "duplicate", "stored"]
    assert [message["id"] for message in again["messages"][1:4]] == [message["id"] for message in first["messages"][1:]]
    assert outcomes(ruled.say(history[0], session_id="s")) == ["duplicate"]
    assert [memory["value"] for memory in ruled.memories()] == ["K2", "wool"]


def test_a_sliding_window_of_history_is_recognised_after_the_session_has_lapsed(app):
    lines = [f"Crate {number} was loaded on deck {number}." for number in range(5)]
    app.admin.say(*lines[:3], session_id="s")
    app.clock.advance(days=2)
    assert outcomes(app.admin.say(*lines[1:], session_id="s"))[:2] == ["duplicate"] * 2


def test_saying_something_again_in_a_session_is_not_a_resend(ruled):
    for value in ("K1", "K2", "K1"):
        ruled.say(f"The berth is {value}", session_id="s")
    assert ruled.values("berth") == ["K1"]


def test_the_same_words_about_another_day_are_another_note(web):
    for day in (3, 4):
        web.say(said("I swam forty lengths at the lido today.", day), session_id="s")
    assert len(web.memories()) == 2


def test_an_id_is_known_within_its_session_and_cannot_be_reused(ruled):
    message = {"role": "user", "content": "The berth is K1", "id": "m1"}
    assert outcomes(ruled.say(message, message, session_id="s")) == ["stored", "duplicate"]
    ruled.say("The berth is K2", session_id="s")
    assert outcomes(ruled.say(message, session_id="s")) == ["duplicate"]
    other = message | {"content": "The berth is K3"}
    body = {"user_id": "ana", "session_id": "s", "messages": [{"role": "user", "content": "The hold has tin"}, other]}
    response = ruled.post("/v1/remember", json=body)
    assert (response.status_code, response.json()["code"]) == (409, "id_reused")
    assert [memory["value"] for memory in ruled.memories()] == ["K2"]
    assert outcomes(ruled.say(other, session_id="another")) == ["stored"]


def test_an_idempotency_key_repeats_its_answer_and_changes_nothing(ruled):
    for path, body in (
        ("/v1/remember", {"user_id": "ana", "messages": [{"role": "user", "content": "The hold has tin"}]}),
        ("/v1/memories", {"user_id": "ana", "memories": [{"slot": "cargo", "value": "tin"}]}),
    ):
        headers = {"Idempotency-Key": path}
        first = ruled.post(path, json=body, headers=headers).json()
        assert ruled.post(path, json=body, headers=headers).json() == first
        ruled.call("DELETE", f"/v1/memories/{first['memories'][0]['id']}")
        assert ruled.post(path, json=body, headers=headers).json()["memories"] == ruled.memories() == []
        changed = str(body).replace("tin", "wool").replace("'", '"')
        assert (
            ruled.post(path, content=changed, headers=headers | {"Content-Type": "application/json"}).status_code == 409
        )


def test_a_resent_turn_brings_back_neither_a_secret_nor_deleted_words(ruled):
    history = [{"role": "assistant", "content": "What is your password?"}, "tr0ub4dor&3"]
    ruled.say(*history, session_id="secret")
    ruled.say(*history, "The berth seems K1", session_id="secret")
    assert "tr0ub4dor" not in str(ruled.call("GET", "/v1/export", user_id="ana"))
    (cargo,) = ruled.say("The hold has saffron", session_id="deleted")["memories"]
    ruled.call("DELETE", f"/v1/memories/{cargo['id']}")
    ruled.say("The hold has saffron", "The berth seems K2", session_id="deleted")
    assert ruled.values("berth", status="pending") == ["K1", "K2"]
    assert "saffron" not in str(ruled.call("GET", "/v1/export", user_id="ana"))
