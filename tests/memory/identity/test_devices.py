from tests.memory.timeline import later

MUM, SON = "abcdefgh", "stuvwxyz"


def test_neither_behaviour_nor_an_identifier_alone_links_two_devices(web, browser):
    phone, twin, work = browser(web).browse(MUM), browser(web).browse(MUM), browser(web).browse(SON, hour=9)
    assert [phone.verify("mum"), twin.verify("neighbour"), work.verify("mum")] == [None] * 3
    assert phone.affinity(twin) == phone.affinity(work) == 0.5


def test_the_home_page_alone_is_not_enough(web, browser):
    assert [browser(web).browse(["home"]).verify("mum") for _ in range(2)] == [None, None]


def test_a_family_computer_shares_only_the_marked_memory(new_app, new_database, browser):
    web = new_app(database_url=new_database()).admin
    computer, mum, son = browser(web).browse(MUM + SON), browser(web).browse(MUM), browser(web).browse(SON)
    web.add({"slot": "condition", "value": "asthma"}, user=mum.id)
    assert [computer.verify("mum"), computer.verify("son")] == [None, None]
    shared = mum.verify("mum")
    assert shared and computer.visit()["shared_user_id"] == shared
    assert son.verify("son") is None and son.affinity(computer) > 0.85
    (note,) = web.add("The basket holds a kettle.", user=shared)
    context = web.context(shared)["prompt"]
    assert note["details"] == {"shared": "devices"} and "shared between devices" in context and "asthma" not in context
    assert web.memories(computer.id) == []

    web.add("Wants a skateboard.", user=computer.id)
    after = browser(web, computer.sign_in("son")["visitor_token"])
    assert [memory["text"] for memory in web.memories("son")] == ["Wants a skateboard."]
    assert after.first["shared_user_id"] == shared and web.memories(after.id) == []


def test_behaviour_that_comes_later_links_at_the_next_visit_and_unlinking_lasts(app, browser):
    phone, laptop = browser(app.admin), browser(app.admin).browse(MUM)
    assert [phone.verify("mum"), laptop.verify("mum")] == [None, None]
    shared = phone.browse(MUM).visit()["shared_user_id"]
    app.admin.add("The basket holds a kettle.", user=shared)
    for device, left in ((phone, 1), (laptop, 0)):
        device.post("/v1/devices/unlink")
        later(app, 2, "idle visitors")
        assert device.visit()["shared_user_id"] is None and len(app.admin.memories(shared)) == left
