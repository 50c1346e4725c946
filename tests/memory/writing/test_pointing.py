"""Words that point back, and words that are not meant. Model-written."""

import pytest


def talk(web, *turns):
    """One request for each turn. A turn that starts with ">" is the assistant's. Returns the last reason."""
    for turn in turns:
        message = {"role": "assistant" if turn[0] == ">" else "user", "content": turn.lstrip(">")}
        reason = web.say(message, session_id="s")["messages"][0]["reason"]
    return reason


@pytest.mark.parametrize(
    ("slot", "said", "ended"),
    [
        ("residence", "I live in Porto.", "I don't live there anymore."),
        ("residence", "我住在杭州。", "我已经不住那儿了。"),
        ("residence", "My sister lives in Leeds.", "My sister no longer lives there."),
        ("employer", "I work at Siemens.", "I no longer work for them."),
        ("school", "I study at MIT.", "I dropped out."),
        ("medication", "I take metformin.", "I stopped taking it."),
    ],
)
def test_a_pronoun_ends_the_value_that_was_just_named(web, slot, said, ended):
    talk(web, said, ">I see.")
    assert len(web.values(slot)) == 1
    talk(web, ended)
    assert web.values(slot) == []


def test_a_pronoun_that_may_mean_something_else_goes_to_review(web):
    web.add({"slot": "residence", "value": "Porto"})
    assert talk(web, ">And how is Berlin?", "I don't live there anymore.") == "review"
    assert web.values("residence") == ["Porto"]


@pytest.mark.parametrize(("between", "left"), [([], []), (["Leeds has a lovely market."], ["Porto"])])
def test_a_first_message_points_at_the_last_statement_of_any_session(web, between, left):
    for words in ("I live in Porto.", *between, "I don't live there anymore."):
        web.say(words)
    assert web.values("residence") == left


@pytest.mark.parametrize(
    ("slot", "value", "turns"),
    [
        (
            "medication",
            "warfarin",
            ["I take warfarin. The dentist suggested ibuprofen.", ">I see.", "I stopped taking it."],
        ),
        ("medication", "warfarin", ["I take warfarin.", ">Noted.", "I stopped taking it. Just kidding!"]),
        ("medication", "warfarin", ["I take warfarin.", ">Noted.", "My doctor thinks I stopped taking it."]),
        ("employer", "Siemens", ["Siemens pays better than Bosch, so I don't work there anymore."]),
        ("employer", "Siemens", ["I don't work there anymore, just kidding"]),
        ("residence", "Porto", ["Porto is much sunnier than Leeds. Glad I don't live there anymore."]),
        ("residence", "Porto", ["I don't live there anymore. Please remove the Leeds address from the order."]),
        ("residence", "Porto", ["I was in Porto last weekend"]),
        ("residence", "杭州", ["搬走了。"]),
        ("diet", "vegan", ["My mother thinks I'm eating meat again."]),
        ("diet", "vegan", ["I dreamt I started eating meat again."]),
        ("school", "MIT", ["The yoga class was too hard so I dropped out."]),
        ("school", "MIT", [">Did you finish the marathon?", "No, I dropped out."]),
        ("phone", "07700 900123", ["This number no longer works. What is your new support line?"]),
        ("language", "English", ["I speak French too"]),
    ],
)
def test_a_doubtful_ending_keeps_the_fact(web, slot, value, turns):
    web.add({"slot": slot, "value": value})
    talk(web, *turns)
    assert value in web.values(slot)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("Did the doctor tell you which reaction you had?", "Sorry, don't remember that."),
        ("Do you want to store your tablets in the freezer?", "Do not store it."),
        ("There is a pharmacy an hour away.", "Oh, forget that!"),
    ],
)
def test_a_reply_to_the_assistant_takes_nothing_back(web, reply, words):
    assert talk(web, "I'm allergic to penicillin.", f">{reply}", words) == "confirm_to_forget"
    assert web.values("allergy") == ["penicillin"]


def test_a_retraction_leaves_a_fact_that_was_also_said_before(web):
    web.say("I'm allergic to peanuts.")
    turns = "I'm allergic to peanuts, so find me a safe restaurant.", ">How about Thai?", "Forget what I just said."
    assert talk(web, *turns) == "forgotten"
    assert web.values("allergy") == ["peanuts"] and "restaurant" not in str(web.memories(status="all"))


@pytest.mark.parametrize("question", ["Are you still on ibuprofen?", "Do you take ibuprofen with the warfarin?"])
def test_it_does_not_end_a_drug_once_another_has_been_named(web, question):
    talk(web, "I take warfarin.", f">{question}", "I stopped taking it.")
    assert web.values("medication") == ["warfarin"]


def test_a_request_to_forget_holds_after_an_aside_about_forgetting(web):
    assert talk(web, "I live in Leeds.", "I forgot to ask, can you forget that I live in Leeds?") == "forgotten"


def test_it_ends_one_of_several_and_keeps_no_copy_of_the_value(web):
    web.add({"slot": "medication", "value": "warfarin"})
    talk(web, "I take metformin.", "I stopped taking it.")
    assert web.values("medication") == ["warfarin"]
    (ended,) = web.memories(status="superseded")
    web.call("DELETE", f"/v1/memories/{ended['id']}")
    assert "metformin" not in str(web.call("GET", "/v1/export", user_id="ana"))


def test_she_is_whom_the_last_statement_was_about(web):
    talk(web, "My daughter is allergic to shellfish.", ">Noted.", "She also has asthma.", ">I see.", "He has gout.")
    assert [(m["subject"], m["value"]) for m in web.memories() if m["slot"] == "condition"] == [("daughter", "asthma")]


def test_a_correction_fills_the_slot_of_the_value_that_it_replaces(web):
    talk(web, "I'm allergic to peanuts.", ">Noted.", "Sorry, I meant walnuts, not peanuts.")
    talk(web, "我对芒果过敏。", ">记住了。", "说错了，是菠萝，不是芒果。")
    assert web.values("allergy") == ["walnuts", "菠萝"]


def test_a_fact_that_was_somebody_elses_is_ended(web):
    talk(web, "I'm allergic to peanuts.", "Actually it's my son who is allergic to peanuts, not me.")
    assert [m["subject"] for m in web.memories() if m["slot"] == "allergy"] == ["son"]


@pytest.mark.parametrize("words", ["Please don't remember that.", "Forget what I just said", "刚才那句别记。"])
def test_that_takes_back_the_last_statement_and_no_earlier_one(web, words):
    assert talk(web, "I live in Porto.", "I have lupus.", ">I am sorry to hear about the lupus.", words) == "forgotten"
    assert "lupus" not in str([web.memories(status="all"), web.call("GET", "/v1/sessions/s", user_id="ana")])
    assert talk(web, "Forget that.") == "nothing_matched_to_forget"
    assert web.values("residence") == ["Porto"]


def test_a_retraction_that_came_while_the_tagger_was_down_is_obeyed_later(app):
    app.tagger.down = True
    talk(app.admin, "I live in Porto.", "I have lupus.", "Forget that.")
    app.tagger.down = False
    app.run_job("finish")
    assert [memory["value"] for memory in app.admin.memories(status="all")] == ["Porto"]


def test_a_key_takes_back_only_what_it_may_read(web):
    talk(web, "I have lupus.")
    assert talk(web.with_key(domains=["general"]), "Forget that.") == "nothing_matched_to_forget"
    assert web.values("condition") == ["lupus"]


@pytest.mark.parametrize(
    "words",
    [
        "Did you forget that I live in Porto?",
        "My friend thinks I live in Madrid.",
        "要是我住在北京就好了。",
        "I almost quit Siemens.",
        "I wish I wasn't allergic to peanuts.",
        "I always forget that I'm allergic to peanuts.",
    ],
)
def test_what_is_only_asked_wished_or_reported_changes_no_fact(web, words):
    held = {"residence": "Porto", "employer": "Siemens", "allergy": "peanuts"}
    web.add(*({"slot": slot, "value": value} for slot, value in held.items()))
    talk(web, words)
    assert {memory["slot"]: memory["value"] for memory in web.memories() if memory["slot"]} == held


@pytest.mark.parametrize("words", ["Forget everything.", "Delete my data.", "把我的健康信息都删了。"])
def test_a_sweeping_request_deletes_nothing_and_says_what_to_do(web, words):
    web.add("I teach data structures", "我把健康信息填在表里了")
    answer = web.call("POST", "/v1/tools/call", {"user_id": "ana", "name": "remember", "arguments": {"text": words}})
    assert answer["data"]["reason"] == "confirm_to_forget" and "`forget`" in answer["text"]
    assert len(web.memories()) == 2


def test_two_values_in_one_breath_do_not_supersede_each_other(web):
    talk(web, "I speak English and German.")
    assert web.values("language", status="all") == ["English and German"]


def test_diets_that_exclude_each_other_are_not_both_active(web):
    web.add(
        *({"slot": "diet", "value": value} for value in ("吃素", "halal", "vegetarian", "strict vegan", "少吃维生素片"))
    )
    assert web.values("diet") == ["halal", "strict vegan", "少吃维生素片"]


def test_a_short_answer_is_as_sensitive_as_its_question(web):
    talk(web, ">How much is left on your mortgage?", "Roughly half, my brother says.")
    assert [memory["domain"] for memory in web.memories()] == ["finance"]
