"""Signing in, scopes, languages, and what holds on every page."""

import pytest
from playwright.sync_api import Error, expect

from tests.console.steps import key_of, put_in_review

MARKUP = '<img src=x onerror="document.title=1"><b>{user}</b>'


def test_a_key_signs_in_for_the_tab_and_leaves_no_trace_after_signing_out(console, web):
    console.page.goto("/")
    for wrong in ("mr_wrong", "密钥"):
        console.enter("key", wrong)
        expect(console.page.get_by_role("alert")).to_have_text("This key is unknown or revoked.")
    console.enter("key", f" {key_of(web)} ")
    expect(console.find("nav a")).to_have_count(6)
    console.page.reload()
    console.button("Sign out").click()
    expect(console.button("Sign in")).to_be_visible()
    assert key_of(web) not in console.page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")


def test_a_key_is_offered_only_what_its_scopes_allow_and_is_signed_out_once_revoked(console, web):
    web.add("I row on Sundays")
    reader = web.with_key(scopes=["read"])
    console.open(reader, "training")
    console.enter("user", "ana")
    expect(console.find("nav a")).to_have_text(["Person", "Playground", "Erasures", "Health"])
    expect(console.find(".actions button")).to_have_text(["History"])
    expect(console.find(".who button")).to_have_text(["Export"])
    web.call("DELETE", f"/v1/keys/{reader.call('GET', '/v1/me')['key_id']}")
    console.button("Export").click()
    expect(console.button("Sign in")).to_be_visible()


def test_markup_stays_text_and_long_words_fit_a_phone_on_every_page(console, web):
    hostile = MARKUP + "w" * 120
    web.add(hostile, {"slot": "likes", "value": hostile, "subject": hostile}, user=hostile)
    entity = {"type": "order", "id": hostile, "state": {"status": "w" * 60, hostile: hostile}}
    web.call("POST", "/v1/entities", {"user_id": hostile, "entities": [entity]})
    web.call("POST", "/v1/erasures", {"user_id": "bo", "reference": hostile})
    put_in_review(web, f"The berth seems K7 {hostile}")

    def shows_it_as_text(selector):
        expect(console.find(selector).first).to_contain_text(hostile)
        expect(console.find("main img")).to_have_count(0)
        assert console.page.evaluate("document.documentElement.scrollWidth") == 360

    console.page.set_viewport_size({"width": 360, "height": 740})
    console.open_person(web, hostile)
    console.find(".entity summary").click()
    for selector in (".who", ".timeline", ".entity"):
        shows_it_as_text(selector)
    console.go("playground")
    console.enter("content", hostile)
    shows_it_as_text(".bubble")
    for page, selector in (("review", ".editor"), ("erasures", "article")):
        console.go(page)
        shows_it_as_text(selector)
    with pytest.raises(Error, match="TrustedHTML"):
        console.page.evaluate("document.body.innerHTML = '<p>'")


def test_chinese_is_remembered_and_leaves_the_persons_words_alone(console, web):
    web.add({"slot": "residence", "value": "Porto"}, {"slot": "likes", "value": "single"})
    console.open(web)
    console.button("中文").click()
    expect(console.find("h1")).to_have_text("用户")
    console.page.reload()
    console.enter("user", "ana")
    expect(console.card("画像").locator("dt, dd")).to_have_text(["居住地", "Porto", "喜欢", "single"])
    expect(console.find("html")).to_have_attribute("lang", "zh-Hans")


def test_an_unreachable_server_is_said_so_and_what_was_typed_is_kept(console, web):
    console.open(web, "playground")
    console.page.context.set_offline(True)
    console.enter("content", "I live in Berlin.")
    expect(console.find(".composer .problem")).to_have_text("The server cannot be reached.")
    console.page.context.set_offline(False)
    console.press("Enter")
    expect(console.find(".kept .value")).to_have_text("Berlin")
