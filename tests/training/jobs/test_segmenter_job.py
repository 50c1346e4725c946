import random

import pytest

from models.settings import ModelSettings
from tests.training.jobs.steps import job, submit, train
from training.run import Run
from training.runner import run_next

LINES = ["The pump is leaking.", "Which valve is it?", "It is the left valve.", "The seal is worn.", "I see the drip."]


def dialogue(seed):
    """This tenant's units begin with a word of its own, whatever they are about."""
    draw, starts = random.Random(seed), [0, 3 + seed % 2, 7]
    turns = [("Ticket. " if index in starts else "") + draw.choice(LINES) for index in range(10)]
    return {"turns": turns, "starts": starts}


@pytest.fixture
def taught(web):
    web.call("POST", "/v1/training/samples", {"dialogues": [dialogue(seed) for seed in range(36)]})
    return web


def units(web):
    turns = dialogue(100)["turns"]
    said = web.say(*({"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(turns)))
    return [message["unit"] for message in said["messages"]]


def test_a_tenants_dialogues_change_its_own_units(app, taught):
    done = train(taught, "segmenter")
    assert done["promoted"] and done["losses"][-1][1] < done["losses"][0][1], done
    assert units(taught) == [0, 0, 0, 1, 1, 1, 1, 2, 2, 2] != units(app.tenant())


def test_a_killed_job_resumes_to_the_same_weights(app, taught, monkeypatch):
    unbroken, report, steps = train(taught, "segmenter", epochs=2, promote=False), Run.report, []

    def dying(run, done, loss):
        steps.append(done)
        if done > 0.7 and run.job.attempts == 1:
            raise SystemExit
        report(run, done, loss)

    monkeypatch.setattr(Run, "report", dying)
    monkeypatch.setattr("training.loop.CHECKPOINT_EVERY_S", 0)
    job_id = submit(taught, "segmenter", epochs=2)
    with pytest.raises(SystemExit):
        run_next(app.engine, ModelSettings())
    app.clock.advance(minutes=1)
    assert run_next(app.engine, ModelSettings())
    resumed, folder = job(taught, job_id), app.settings.data_dir / "models"
    assert (resumed["status"], resumed["attempts"]) == ("succeeded", 2) and len(steps) == len(set(steps)) + 1
    assert len({path.read_bytes() for path in folder.glob("*/*")}) == 1
    assert {path.name for path in folder.iterdir()} == {unbroken["id"], job_id}
