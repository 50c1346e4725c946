import os

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, find_chromium
from tests.app import App
from tests.console.steps import Console
from tests.served import served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The console's tests need `chromium` on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def app(encoder, tagger, tmp_path_factory):
    app = App(encoder, tagger, data_dir=tmp_path_factory.mktemp("console"))
    yield app
    app.engine.close()


@pytest.fixture(scope="package")
def url(app):
    with served(app.admin.app) as address:
        yield address


@pytest.fixture
def web(app):
    return app.tenant()


@pytest.fixture
def console(browser, url):
    """A fresh tab. The test fails if a script throws, the policy blocks something, or a request leaves the Gateway."""
    with browser.new_context(base_url=url, locale="en-GB", timezone_id="UTC") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(f"{url}/") or faults.append(request.url))
        yield Console(page)
        assert not faults
