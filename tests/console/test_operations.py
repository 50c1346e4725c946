from playwright.sync_api import expect

from models.settings import ModelSettings
from tests.console.steps import put_in_review
from tests.training.jobs.steps import serving, submit
from tests.training.jobs.test_segmenter_job import dialogue
from training.runner import run_next


def test_a_job_is_followed_to_its_curve_and_its_version_is_promoted_and_rolled_back(console, app, web):
    web.call("POST", "/v1/training/samples", {"dialogues": [dialogue(seed) for seed in range(36)]})
    console.open(web.with_key(scopes=["train"]), "training")
    console.button("Segmenter").click()
    console.button("Start a job").click()
    console.button("Cancel the job").click()
    expect(console.find(".pick .badge")).to_have_text(["Cancelled"])
    submit(web, "segmenter", epochs=2, promote=False)
    console.button("Segmenter").click()
    expect(console.find(".pick .badge")).to_have_text(["Queued", "Cancelled"])
    assert run_next(app.engine, ModelSettings())

    expect(console.find(".pick .badge")).to_have_text(["Succeeded", "Cancelled"])
    depths = [float(point.split(",")[1]) for point in console.find("polyline").get_attribute("points").split()]
    assert depths[0] < depths[-1]
    in_service = console.card("Versions").locator("li", has_text="Serving")
    for action, name, versions in (("Promote", "segmenter-v1", [1]), ("Roll back", "Bundled model", [])):
        console.button(action).click()
        console.confirm(action)
        expect(in_service).to_contain_text(name)
        assert serving(web, "segmenter") == versions


def test_health_shows_an_operator_the_installation(console, app):
    put_in_review(app.admin, "The berth seems K7")
    app.engine.meter.flush()
    console.open(app.admin, "health")
    expect(console.find(".tile", has_text="Service")).to_contain_text("Ready")
    expect(console.find(".tile.warn", has_text="Facts to review")).to_contain_text("1")
    expect(console.find(".tile", has_text="Disk free")).to_contain_text("%")
    expect(console.card("Background work")).to_contain_text("Outbox")
    expect(console.card("Busiest routes")).to_contain_text("/v1/")
    console.button("Verify").click()
    expect(console.card("Audit log")).to_contain_text("Intact")


def test_health_shows_another_tenants_admin_only_that_tenant(console, web):
    console.open(web, "health")
    expect(console.find(".tile b")).to_have_text(["Ready", "0", "0", "0"])
