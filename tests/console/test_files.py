"""What needs no browser."""

import json
import re
from string import Formatter

from deployments.routes.console import FOLDER
from memory.policy.slots import default_slots
from tests.app import Api


def words(language):
    return json.loads((FOLDER / "words" / f"{language}.json").read_text("utf-8"))


def test_the_root_leads_to_the_console_which_needs_no_key_and_has_a_strict_policy(app):
    stranger = Api(app.admin.app)
    page = stranger.get("/")
    assert (page.status_code, page.url.path) == (200, "/console")
    for response in (page, stranger.get("/console/"), stranger.get("/console/main.js")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert stranger.get("/console", headers={"If-None-Match": page.headers["etag"]}).status_code == 304


def test_nothing_but_the_consoles_files_is_served_without_a_key(app):
    paths = ["%2e%2e/app.py", "..%2fapp.py", "%2e%2e/v1/me", str(FOLDER.parent / "app.py"), "lib", "a%00b", "x" * 5000]
    assert {Api(app.admin.app).get(f"/console/{path}").status_code for path in paths} == {404}
    assert {path.suffix for path in FOLDER.rglob("*.*")} == {".html", ".js", ".css", ".json", ".svg"}


def test_any_key_learns_what_it_may_do(app, web):
    me = web.with_key(scopes=["review"], domains=["health"], user_id="ana").call("GET", "/v1/me")
    assert (me["scopes"], me["domains"], me["one_user"]) == (["review"], ["health"], True)
    assert me["slots"]["allergy"]["several"] and "employer" not in me["slots"]
    assert [api.call("GET", "/v1/me")["operator"] for api in (app.admin, web)] == [True, False]


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def blanks(language):
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in words(language).items()}

    scripts = "".join(path.read_text("utf-8") for path in FOLDER.rglob("*.js"))
    used = {*re.findall(r'\bt\("([\w.]+)"', scripts), *(f"slot.{name}" for name in default_slots())}
    assert blanks("en") == blanks("zh") and not used - words("en").keys()
