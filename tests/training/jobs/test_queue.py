import pytest

from deployments.trainer import LEAST_GPU_SHARE, gpus_for
from memory.learning import queue
from mnemoray.wire.training import JobSettings, TrainingJob
from models.settings import ModelSettings
from models.taggers.tuned import Taggers
from tests.app import App
from tests.training.jobs.steps import INTENTS, job, send, serving, submit, train, versions
from training.recipe import split
from training.run import Run
from training.runner import run_next


def test_a_job_is_queued_run_and_promoted_on_every_database(new_database, encoder, tagger, tmp_path):
    app = App(encoder, Taggers(ModelSettings(), tagger), data_dir=tmp_path, database_url=new_database())
    send(app.admin, [sample | {"user_id": f"user {index % 10}"} for index, sample in enumerate(INTENTS)])
    assert train(app.admin)["promoted"] and serving(app.admin) == [1]
    app.admin.call("POST", "/v1/training/models/tagger/rollback")
    assert serving(app.admin) == []
    app.engine.close()


def test_too_little_data_is_said_so(web):
    send(web, INTENTS[:7])
    done = train(web)
    assert done["status"] == "failed" and "7 samples with an intent, and 30 are needed" in done["reason"]
    assert "dialogues" in train(web, "segmenter")["reason"]


def test_a_retry_stores_one_sample_and_one_job(web):
    send(web, INTENTS), send(web, INTENTS)
    for _ in range(2):
        web.post("/v1/training/jobs", json={"model": "tagger"}, headers={"Idempotency-Key": "once"})
    assert web.call("GET", "/v1/training/samples")["samples"] == len(INTENTS)
    assert len(web.call("GET", "/v1/training/jobs")["jobs"]) == 1


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({}, "no label"),
        ({"facts": [{"slot": "mood", "value": "Porto"}]}, "samples.1.facts.0.slot"),
        ({"facts": [{"slot": "residence", "value": "Lisbon"}]}, "samples.1.facts.0.value"),
    ],
)
def test_one_bad_sample_refuses_the_request(web, bad, named):
    response = web.post("/v1/training/samples", json={"samples": [INTENTS[0], {"text": "I live in Porto"} | bad]})
    assert response.status_code == 422 and named in response.json()["detail"]
    assert web.call("GET", "/v1/training/samples")["samples"] == 0


def test_training_is_for_the_tenants_own_trainers(app, web):
    path = f"/v1/training/jobs/{submit(web)}"
    other = app.tenant()
    assert other.get(path).status_code == other.post(f"{path}/cancel").status_code == 404
    assert web.with_key(scopes=["read", "write"]).get(path).status_code == 403
    assert web.with_key(scopes=["train"]).call("GET", path)["status"] == "queued"


def test_a_job_cancelled_while_it_runs_registers_nothing(app, web, monkeypatch):
    send(web, INTENTS)
    job_id = submit(web)
    monkeypatch.setattr(Run, "report", lambda *_: web.call("POST", f"/v1/training/jobs/{job_id}/cancel"))
    run_next(app.engine, ModelSettings())
    assert job(web, job_id)["status"] == "cancelled" and versions(web) == []
    assert not list(app.settings.data_dir.glob("models/*"))
    assert not run_next(app.engine, ModelSettings())


def test_a_job_whose_runners_keep_dying_is_given_up_and_no_old_runner_can_write(app, web):
    job_id, waiting = submit(web), submit(web)
    _, first = queue.claim(app.engine)
    assert queue.claim(app.engine) is None
    for _ in range(queue.MAX_ATTEMPTS):
        app.clock.advance(minutes=1)
        _, latest = queue.claim(app.engine)
    assert latest.id == waiting and not queue.renew(app.engine, first)
    assert "killed" in job(web, job_id)["reason"]


def test_nobody_is_on_both_sides_of_a_split():
    people = [f"person {index % 37}" for index in range(500)]
    train_side, held_out = split(people, people, 0.1)
    assert not set(train_side) & set(held_out) and 50 <= len(held_out) < 70 and len(train_side + held_out) == 500


def test_no_one_person_is_most_of_the_held_out_side_where_others_can_be():
    for name in map(str, range(50)):
        people = [name] * 12 + [f"person {index}" for index in range(60)]
        assert name not in split(people, people, 0.1)[1]


@pytest.mark.parametrize(
    ("model", "settings", "has_gpus", "share"),
    [
        ("tagger", {}, True, LEAST_GPU_SHARE),
        ("tagger", {"training_gpus": 1}, True, 1),
        ("tagger", {"tagger": "generative"}, False, 0),
        ("tagger", {"tagger": "span"}, True, 0),
        ("predictor", {}, True, 0),
    ],
)
def test_a_job_declares_a_gpu_if_the_tagger_that_it_fits_needs_one(model, settings, has_gpus, share):
    queued = TrainingJob.model_construct(model=model, settings=JobSettings())
    assert gpus_for(queued, ModelSettings(**settings), has_gpus=has_gpus) == share
