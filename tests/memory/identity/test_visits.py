from tests.memory.timeline import later, run

IPHONE = {"user_agent": "Mozilla/5.0 (iPhone) Mobile/15E148 Safari/604.1", "language": "pt-PT,pt", "screen": "390x844"}


def likes(*values):
    return [{"slot": "likes", "value": value} for value in values]


def profile(visit):
    return [(one["slot"], one["value"]) for one in visit["starting_profile"]]


def crowd(browser, web, size, *memories):
    people = [browser(web, **IPHONE) for _ in range(size)]
    for person in people:
        web.add(*memories, user=person.id)
    return people


def test_only_the_token_leads_back_to_a_visitor(web, shared_app, browser):
    first = browser(web, **IPHONE)
    web.add("Prefers aisle seats.", user=first.id)
    assert first.visit() == first.first | {"new": False}
    twin, planted, abroad = (
        browser(web, **IPHONE),
        browser(web, "my own token"),
        browser(shared_app.tenant(), first.token),
    )
    assert len({first.id, twin.id, planted.id, abroad.id}) == 4 and web.context(twin.id)["prompt"] == ""
    assert planted.token != "my own token" and abroad.token != first.token
    assert web.with_key(scopes=["write"], user_id="ana").post("/v1/visitors").status_code == 403


def test_a_cluster_of_twenty_shares_only_what_is_common_and_not_sensitive(new_app, new_database, browser):
    app = new_app(database_url=new_database())
    web, shared = (
        app.admin,
        [*likes("jazz", "church"), {"slot": "allergy", "value": "nuts"}, {"slot": "diet", "value": "halal"}],
    )
    people = crowd(browser, web, 19, *shared)
    for person in people[:9]:
        web.add(*likes("chess"), user=person.id)
    assert web.call("POST", "/v1/clusters") == {"clusters": 0}
    crowd(browser, web, 1, *shared)
    people[0].sign_in()
    run(app, "erasure", "clusters")
    newcomer = browser(web, **IPHONE | {"screen": "1024x1366"})
    assert profile(newcomer.first) == [("likes", "jazz")] and web.memories(newcomer.id) == []
    assert (
        profile(browser(web, **IPHONE | {"language": "ja"}).first)
        == profile(browser(app.tenant(), **IPHONE).first)
        == []
    )
    web.call("POST", "/v1/erasures", {"user_id": "ana"})
    run(app, "erasure")
    assert profile(newcomer.visit()) == []


def test_people_who_opted_out_do_not_make_a_cluster(web, browser):
    people = crowd(browser, web, 20, *likes("jazz"))
    web.call("PATCH", "/v1/user-settings", {"user_id": people[0].id, "training": False})
    assert web.call("POST", "/v1/clusters") == {"clusters": 0}


def test_what_a_visitor_does_chooses_among_the_clusters(web, browser):
    for size, liked, intent in ((21, "jazz", "music"), (20, "football", "scores")):
        for person in crowd(browser, web, size, *likes(liked)):
            person.browse("a", intent=intent)
    web.call("POST", "/v1/clusters")
    newcomer = browser(web, **IPHONE)
    assert profile(newcomer.first) == [("likes", "jazz")]
    assert profile(newcomer.browse("a", intent="scores").visit()) == [("likes", "football")]


def test_an_idle_visitor_is_erased_and_a_user_is_not(app, browser):
    idle, regular = browser(app.admin), browser(app.admin)
    for user in (idle.id, "ana"):
        app.admin.add("Prefers aisle seats.", user=user)
    later(app, 100)
    regular.visit()
    later(app, 100, "idle visitors")
    assert idle.visit()["new"] and not regular.visit()["new"]
    assert app.admin.memories(idle.id) == [] and len(app.admin.memories()) == 1
