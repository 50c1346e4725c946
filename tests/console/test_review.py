from playwright.sync_api import expect

from tests.console.steps import put_in_review


def test_the_queue_is_worked_from_the_keyboard_with_only_the_review_scope(console, web):
    put_in_review(web, "The berth seems K7", "The berth seems M2", "🚢 The berth seems Quay Nine today")
    console.open(web.with_key(scopes=["review"]), "review")
    mark = console.find(".editor mark")
    expect(mark).to_have_text("K7")
    console.press("Control+a", "j", "j", "k", "r")
    expect(console.find(".pick .value")).to_have_text(["K7", "Quay"])

    console.press("ArrowLeft")
    expect(mark).to_have_text("seems Quay")
    console.press("Escape", "Shift+ArrowRight", "a")
    expect(mark).to_have_text("Quay Nine")
    console.press("s", "c", "a", "r", "Enter")
    expect(console.find(".pick .value")).to_have_text(["K7"])
    console.press("a")
    expect(console.find(".empty")).to_have_text("Nothing waits for review.")
    assert (web.values("berth"), web.values("cargo")) == (["K7"], ["Quay Nine"])


def test_a_refused_correction_stays_to_be_mended_and_chinese_moves_by_character(console, web):
    put_in_review(web, "𠮷的泊位好像是东三号吧")
    console.open(web, "review")
    expect(console.find(".editor mark")).to_have_text("东")
    console.press("v", "r", "a", "Enter")
    expect(console.find(".toast.bad")).to_contain_text("must be words that stand in the statement")
    expect(console.page.get_by_label("Value")).to_have_value("ra")
    console.press("Escape", "Shift+ArrowRight", "Shift+ArrowRight")
    expect(console.find(".editor mark")).to_have_text("东三号")
    console.press("Enter")
    expect(console.find(".empty")).to_have_text("Nothing waits for review.")
    assert web.values("berth") == ["东三号"]


def test_a_held_key_decides_nothing_and_the_mouse_picks_a_value(console, web):
    put_in_review(web, "The berth seems Quay Nine")
    console.open(web, "review")
    quote = console.find(".editor blockquote")
    expect(quote).to_be_visible()
    console.find("body").dispatch_event("keydown", {"key": "r", "repeat": True})
    box = console.find(".editor mark").bounding_box()
    console.page.mouse.dblclick(box["x"] + box["width"] + 20, box["y"] + box["height"] / 2)
    expect(console.page.get_by_label("Value")).to_have_value("Nine")
    console.press("Enter")
    expect(console.find(".toast")).to_have_text("Corrected.")
    assert web.values("berth") == ["Nine"]
