def reasons(result):
    return [message["reason"] for message in result["messages"]]


def test_messages_are_taken_as_agents_hold_them_and_each_gets_a_reason(web):
    parts = [{"type": "image_url", "image_url": {"url": "x"}}, {"type": "text", "text": "I live in Graz."}]
    result = web.say(
        {"role": "developer", "content": "You live in Dublin."},
        {"role": "user", "content": parts, "metadata": {"a": 1}},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "type": "function"}]},
        {"role": "tool", "content": "I am allergic to bees.", "tool_call_id": "1"},
        "",
        "thanks so much!",
        "What is the capital of Peru?",
    )
    expected = ["developer_message", "fact", "assistant_message", "tool_message", "empty", "small_talk", "question"]
    assert reasons(result) == expected
    assert [memory["value"] for memory in web.memories()] == ["Graz"]


def test_a_context_that_is_echoed_back_is_not_learned_again(web):
    (fact,) = web.say("I'm allergic to kiwi.")["memories"]
    prompt = web.context(query="allergies")["prompt"]
    web.call("DELETE", f"/v1/memories/{fact['id']}")
    assert reasons(web.say(prompt, prompt.splitlines()[-2], f"{prompt}\nI live in Graz.")) == ["echo", "echo", "fact"]
    assert [memory["text"] for memory in web.memories()] == ["I live in Graz."]


def test_a_passing_fact_goes_a_day_after_it_was_said(app):
    assert reasons(app.admin.say("It's raining hard here today.")) == ["passing"]
    assert "raining" in app.admin.context()["prompt"]
    app.clock.advance(hours=25)
    assert app.admin.memories() == app.admin.recall("rain") == app.admin.context()["memories"] == []
    app.run_job("expiry")
    app.clock.advance(hours=-25)
    assert app.admin.memories(status="all") == []


def test_the_assistant_is_kept_only_by_a_setting_and_never_as_facts(new_app):
    web = new_app(keep_assistant=True).admin
    web.say({"role": "assistant", "content": "I live in Dublin and I booked your table for Friday."})
    assert [(memory["kind"], memory["subject"]) for memory in web.memories()] == [("note", "assistant")]


def test_a_secret_that_answers_the_turn_before_is_nowhere(web):
    web.say({"role": "assistant", "content": "What is your PIN?"}, session_id="s")
    web.say("7291", session_id="s")
    assert "7291" not in str([web.memories(), web.context(session_id="s")["prompt"]])


def test_with_the_models_down_a_statement_is_found_by_keyword_and_finished_later(app):
    app.encoder.down = app.tagger.down = True
    result = app.admin.say("I'm allergic to kiwi, my password is hunter2!x", "thanks, bye!")
    assert ([m["outcome"] for m in result["messages"]], result["degraded"]) == (["queued"] * 2, ["tagger", "encoder"])
    found = app.admin.call("POST", "/v1/recall", {"user_id": "ana", "query": "kiwi"})
    assert (found["degraded"], "kiwi" in found["memories"][0]["text"], "hunter2" in str(found)) == (
        ["encoder"],
        True,
        False,
    )
    assert app.admin.with_key(domains=["general"]).memories() == []
    app.run_job("finish")
    restarted = app.replica()
    restarted.run_job("finish")
    assert [(m["slot"], m["value"], m["domain"]) for m in app.admin.memories()] == [("allergy", "kiwi", "health")]


def test_a_request_to_forget_outlasts_a_tagger_that_is_down(app):
    app.admin.say("I take lithium.")
    app.tagger.down = True
    app.admin.say("Please forget that I take lithium.", session_id="s")
    app.tagger.down = False
    app.run_job("finish")
    assert "lithium" not in str([app.admin.memories(status="all"), app.admin.context(session_id="s")])


def test_extract_stores_nothing(web):
    results = web.call("POST", "/v1/extract", {"texts": ["My sister lives in Cork.", "", "hello"]})["results"]
    assert [[(m["subject"], m["value"]) for m in result["memories"]] for result in results] == [
        [("sister", "Cork")],
        [],
        [],
    ]
    assert web.get(f"/v1/memories/{results[0]['memories'][0]['id']}").status_code == 404


def test_a_session_stays_whole_when_queued_small_talk_or_old_weather_is_dropped(app):
    assert app.admin.say("It's raining in Leeds today.")["messages"][0]["reason"] == "passing"
    app.clock.advance(hours=25)
    app.tagger.down = True
    app.admin.say("Hello!", {"role": "assistant", "content": "Hello, how can I help?"}, session_id="s")
    app.tagger.down = False
    app.run_job("finish")
    app.run_job("expiry")
    assert app.admin.memories(status="all") == []
    assert len(app.admin.call("GET", "/v1/sessions/s", user_id="ana")["turns"]) == 2


def test_a_very_long_message_is_kept_whole_with_a_bounded_number_of_facts(web):
    text = " ".join(f"I own a Canon R{number}." for number in range(130))
    facts = web.say(text)["memories"]
    assert 50 < len(facts) <= 100 and {fact["text"] for fact in facts} == {text}
