import pytest


def find(web, text=None, **fields):
    return web.call("POST", "/v1/people/find", {"user_id": "ana", "text": text, **fields})["people"]


def values(web, text):
    return sorted(fact["value"] for person in find(web, text) for fact in person["facts"])


def names(web, *path):
    return sorted(person["name"] or person["id"] for person in find(web, path=path))


def relate(web, *triples):
    relations = [dict(zip(("of", "role", "to"), triple, strict=True)) for triple in triples]
    return web.call("POST", "/v1/relations", {"user_id": "ana", "relations": relations})


def fact(subject, slot, value):
    return {"subject": subject, "slot": slot, "value": value}


@pytest.mark.parametrize("text", ["my daughter's school", "我女儿的学校", "Which school does my little girl go to?"])
def test_a_question_about_a_relative_gives_their_fact(web, things, text):
    web.add(fact("daughter", "school", "Elm Primary"), fact("daughter", "likes", "judo"), fact("son", "school", "Oak"))
    assert values(web, text) == ["Elm Primary"]
    assert things.resolve(text)["people"][0]["facts"][0]["value"] == "Elm Primary"


def test_the_words_for_one_role_are_one_person(web):
    web.add(fact("dad", "residence", "Leeds"), fact("爸爸", "likes", "chess"))
    relate(web, ("user", "父亲", "Tom"))
    (father,) = web.call("GET", "/v1/people", user_id="ana")["people"]
    assert (father["role"], father["name"]) == ("father", "Tom")
    assert values(web, "Where does Tom live?") == values(web, "我爸住哪") == ["Leeds"]


def test_two_daughters_stay_apart(web):
    web.add(fact("elder daughter", "school", "Elm"), fact("younger daughter", "school", "Oak"))
    assert values(web, "我大女儿的学校") == ["Elm"] and values(web, "my kids' schools") == ["Elm", "Oak"]
    relate(web, ("my elder daughter", "teacher", "Ms Ito"), ("my younger daughter", "teacher", "Mr Roy"))
    assert values(web, "the name of the teacher of my younger daughter") == ["Mr Roy"]


def test_a_path_passes_through_somebody_of_whom_nothing_is_known(web):
    web.add(fact("my wife's mother", "residence", "Cork"), fact("my son's teacher", "name", "Mr Roy"))
    assert values(web, "where my wife's mum lives") == values(web, "岳母住哪里") == ["Cork"]
    assert names(web, "son", "teacher") == ["Mr Roy"] and names(web, "daughter", "teacher") == []


def test_three_steps_survive_a_cycle(web):
    cycle = [("user", "boss", "Bea"), ("Bea", "boss", "Cy"), ("Cy", "boss", "Bea"), ("Cy", "wife", "Di")]
    added = relate(web, *cycle)["relations"]
    assert relate(web, *cycle)["relations"] == added
    assert names(web, "boss", "boss", "boss") == ["Bea"] and names(web, "boss", "boss", "spouse") == ["Di"]
    assert [person["name"] for person in find(web, "Di's husband")] == ["Cy"]
    assert web.post("/v1/people/find", json={"user_id": "ana", "path": ["boss"] * 4}).status_code == 422
    web.call("DELETE", f"/v1/relations/{added[2]['id']}")
    assert names(web, "boss", "boss", "boss") == []


def test_an_unclear_relation_stores_nothing(web):
    relations = [{"role": "friend", "to": "Al"}, {"of": "Nobody", "role": "friend", "to": "Bo"}]
    assert web.post("/v1/relations", json={"user_id": "ana", "relations": relations}).status_code == 422
    assert web.memories() == []


def test_a_confined_key_learns_of_nobody_through_another_domain(web):
    web.add(fact("daughter", "allergy", "peanuts"))
    confined = web.with_key(scopes=["read"], domains=["general"])
    assert find(confined, "my daughter") == confined.call("GET", "/v1/people", user_id="ana")["people"] == []
    assert values(web, "my daughter") == ["peanuts"]
