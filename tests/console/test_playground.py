from playwright.sync_api import expect


def test_each_message_says_what_became_of_it_and_the_context_follows(console, web):
    console.open(web, "playground")
    for count, text in enumerate(["I live in Berlin.", "Thanks!", "I moved to Porto.", "Where do I live?"], 1):
        console.enter("content", text)
        expect(console.find(".turn")).to_have_count(count)
    expect(console.find(".verdict")).to_contain_text(["Kept", "SkippedSmall talk.", "Kept", "SkippedA question"])
    expect(console.find(".kept li", has_text="Superseded")).to_contain_text("Berlin")
    expect(console.find(".prompt")).to_contain_text("Porto")
    console.button("Open this person").click()
    expect(console.card("Profile")).to_contain_text("Porto")


def test_a_key_that_cannot_write_gets_a_dry_run(console, web):
    console.open(web.with_key(scopes=["read"]), "playground")
    console.enter("content", "我对花生过敏。")
    expect(console.find(".kept mark")).to_have_text("花生")
    expect(console.find(".verdict .badge")).to_have_text("Dry run")
    assert not web.memories("playground")
