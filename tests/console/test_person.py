import json

from playwright.sync_api import expect

from tests.memory.ruled import said, with_rules


def test_the_timeline_shows_how_a_fact_changed_with_its_evidence(console, web):
    user = "auth0|a/b &张三#1"
    with_rules(web).say(said("The berth is K7", 1), said("🚢🚢 𠮷 The berth is M2 now", 9), user=user)
    web.add("I row on Sundays", {"slot": "school", "value": "Elm Park", "subject": "daughter"}, user=user)
    device = {"type": "device", "id": "d1", "aliases": ["iPhone 14"], "state": {"status": "ok"}}
    web.call("POST", "/v1/entities", {"user_id": user, "entities": [device]})
    console.open_person(web, user)
    expect(console.card("People").locator("h3, dd")).to_have_text(["Daughter", "Elm Park"])
    expect(console.card("Entities")).to_contain_text("iPhone 14")

    console.button("M2", console.card("Profile")).click()
    expect(console.find(".timeline .claim")).to_have_text(["berthK7→M2", "berthK7"])
    expect(console.find(".timeline mark")).to_have_text(["berth is M2", "berth is K7"])
    old = console.find("[data-status=superseded]")
    expect(old).to_contain_text("1 Jan 2026 – 9 Jan 2026")
    console.button("History", old).click()
    expect(old.locator(".history b")).to_have_text(["Created", "Superseded"])
    assert "auth0" not in console.page.url


def test_a_long_timeline_is_filtered_and_shown_in_parts(console, web):
    web.add(*({"slot": "likes", "value": f"tune {n}"} for n in range(52)))
    console.open_person(web)
    expect(console.find(".timeline > li")).to_have_count(50)
    console.button("Show more").click()
    expect(console.find(".timeline > li")).to_have_count(52)
    console.page.get_by_label("Filter").fill("TUNE 17")
    expect(console.find(".timeline .value")).to_have_text(["tune 17"])


def test_memories_are_edited_deleted_and_exported(console, web):
    web.add({"slot": "marital_status", "value": "single"}, "I row on Sundays")
    console.open_person(web)
    console.button("Edit", console.find("[data-kind=fact]")).click()
    console.enter("value", "purple")
    expect(console.find("dialog .problem")).to_contain_text("The request was refused.")
    console.enter("value", "married")
    expect(console.card("Profile")).to_contain_text("married")

    console.button("Delete", console.find("[data-kind=note]")).click()
    console.confirm("Cancel")
    assert len(web.memories()) == 2
    console.button("Delete", console.find("[data-kind=note]")).click()
    console.confirm("Delete")
    expect(console.find(".timeline > li")).to_have_count(1)
    assert [memory["value"] for memory in json.loads(console.download("Export"))["memories"]] == ["married"]


def test_an_erasure_needs_the_id_typed_and_is_followed_to_its_receipt(console, app, web):
    web.add("I row on Sundays")
    console.open_person(web)
    console.button("Erase…").click()
    console.page.get_by_label("Case number").fill("DSR-7")
    console.page.get_by_label("Type the user id").fill("Ana")
    console.press("Enter")
    expect(console.find("dialog input:invalid")).to_be_visible()
    assert web.memories()
    console.page.get_by_label("Type the user id").fill("ana")
    console.confirm("Erase for good")
    expect(console.find("article .badge")).to_have_text("Pending")
    assert not web.memories()

    app.run_job("erasure")
    expect(console.find(".steps .reached")).to_have_count(3)
    console.button("Sign off").click()
    console.enter("reviewer", "Privacy office")
    expect(console.find("article")).to_contain_text("Signed off by Privacy office")
    assert json.loads(console.download("Signed JSON"))["statement"]["reference"] == "DSR-7"
    assert console.download("Receipt (PDF)").startswith(b"%PDF")


def test_a_number_is_masked_until_it_is_asked_for(console, web):
    web.add("My card number is 4111 1111 1111 1111")
    console.open_person(web)
    expect(console.find("blockquote")).to_have_text("My card number is ****1111")
    console.button("Reveal numbers").click()
    expect(console.find("blockquote")).to_contain_text("4111")
