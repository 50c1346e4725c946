"""What a person does in the console."""

from playwright.sync_api import expect

from tests.memory.ruled import SLOTS

UNSURE = r"""
rules:
  - {name: en, pattern: 'berth seems (?P<value>\w+)', action: assert, target: berth, confidence: 0.5}
  - {name: zh, pattern: '泊位好像是(?P<value>.)', action: assert, target: berth, confidence: 0.5}
"""


def key_of(web):
    return web.headers["Authorization"].removeprefix("Bearer ")


def put_in_review(web, *texts):
    web.call("PUT", "/v1/slots", {"document": SLOTS})
    web.call("PUT", "/v1/rules", {"document": UNSURE})
    for text in texts:
        assert web.say(text)["messages"][0]["reason"] == "review"


class Console:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def open(self, web, name="person"):
        self.page.goto(f"/console#{name}")
        self.enter("key", key_of(web))
        expect(self.find("nav")).to_be_visible()

    def open_person(self, web, user="ana"):
        self.open(web)
        self.enter("user", user)

    def go(self, name):
        self.find(f"nav a[href='#{name}']").click()
        expect(self.find(f"nav a[href='#{name}']")).to_have_attribute("aria-current", "page")

    def enter(self, field, text):
        self.find(f"input[name={field}]").fill(text)
        self.page.keyboard.press("Enter")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def confirm(self, name):
        self.button(name, self.find("dialog")).click()
        expect(self.find("dialog")).to_have_count(0)

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value.path().read_bytes()
