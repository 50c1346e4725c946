"""The predictor's jobs, from events to answers."""

import asyncio
import random
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import numpy as np
import pytest
import torch

from deployments.predictor import Predictor
from memory.learning import registry
from memory.prediction.activity import activity_of, local_min, zoned_events
from memory.prediction.retraining import queue_hourly_fits
from mnemoray.wire.activity import Activity, Question, Timeline
from models.predictor.features import Reader, Vocabulary
from models.predictor.serving import MANIFEST, NETWORK, Manifest, Model
from models.settings import ModelSettings
from tests.seeded import one_thread, seeded_epochs  # noqa: F401
from training.predictor.network import Network, export
from training.predictor.people import MAX_INTENTS
from training.predictor.scores import score
from training.runner import run_next

START = datetime(2026, 3, 2, tzinfo=UTC)
CYCLE = ["browse", "compare", "checkout", "track parcel"]


def send(web, user, intents, first_day=0):
    """At hours that say nothing, so that only the order does."""
    chance = random.Random(user)
    times = [START + timedelta(days=first_day, hours=7 * n + 6 * chance.random()) for n in range(len(intents))]
    events = [{"intent": intent, "timestamp": at.isoformat()} for intent, at in zip(intents, times, strict=True)]
    web.call("POST", "/v1/events", {"user_id": user, "events": events})


def predict(web, user, day):
    return web.call("POST", "/v1/predict", {"user_id": user, "at": (START + timedelta(days=day)).isoformat()})


def run(app):
    assert run_next(app.engine, ModelSettings())
    newest = app.admin.call("GET", "/v1/training/jobs")["jobs"][0]
    return app.admin.call("GET", f"/v1/training/jobs/{newest['id']}")


def train(app, **settings):
    app.admin.call("POST", "/v1/training/jobs", {"model": "predictor", "settings": settings})
    return run(app)


def an_hour_on(app):
    app.clock.advance(hours=1)
    queue_hourly_fits(app.engine)


def files(app):
    return Path(registry.serving(app.engine, "default", "predictor").uri)


def epoch(app, user):
    caller = app.engine.keys.authenticate(app.settings.api_key.get_secret_value())
    return app.engine.users.find(caller, user).epoch


@pytest.fixture
def shop(app):
    for number in range(8):
        send(app.admin, f"u{number}", CYCLE * 10)
    return app


def test_a_job_learns_what_people_share_and_keeps_what_is_personal(shop):
    web = shop.admin
    send(web, "secretive", ["call Dr Okafor", "browse"] * 10)
    send(web, "newcomer", CYCLE[:2])
    assert "checkout" not in str(predict(web, "newcomer", 0.6))
    job = train(shop, epochs=3)
    assert job["promoted"] and job["metrics"]["log_loss"] < job["baseline"]["log_loss"]
    assert job["losses"][-1][1] < job["losses"][0][1]
    reply = predict(web, "newcomer", 0.6)
    assert (reply["intents"][0]["intent"], reply["model"], reply["degraded"]) == ("checkout", "predictor-v1", [])
    assert "Okafor" in str(predict(web, "secretive", 6))
    assert len(Manifest.read(files(shop)).intents) == len(CYCLE)
    assert not any(word in file.read_bytes() for file in files(shop).iterdir() for word in (b"checkout", b"Okafor"))

    send(web, "pioneer", ["rent a kayak"] * 12)
    assert predict(web, "pioneer", 3.6)["intents"][0]["intent"] == "rent a kayak"
    stranger = shop.tenant()
    send(stranger, "newcomer", CYCLE[:2])
    assert predict(stranger, "newcomer", 0.6)["model"] == "counts"

    shop.predictor.down = True
    assert predict(web, "u0", 12)["degraded"] == ["predictor"]
    shutil.rmtree(files(shop))
    assert predict(shop.replica().admin, "u0", 12)["model"] == "counts"


def test_a_candidate_that_learnt_nothing_is_not_promoted(shop):
    job = train(shop, epochs=1, learning_rate=1e-9)
    assert (job["status"], job["promoted"]) == ("succeeded", False)
    assert predict(shop.admin, "u0", 12)["model"] == "counts"


def test_too_few_events_are_explained_and_start_no_hourly_job(shop):
    for number in range(1, 8):
        shop.admin.call("PATCH", "/v1/user-settings", {"user_id": f"u{number}", "training": False})
    an_hour_on(shop)
    assert not run_next(shop.engine, ModelSettings())
    job = train(shop)
    assert job["status"] == "failed" and "at least 100 events" in job["reason"] and "has 40" in job["reason"]


@pytest.mark.parametrize("leaving", [("POST", "/v1/erasures", {}), ("PATCH", "/v1/user-settings", {"training": False})])
def test_hourly_fits_take_new_intents_and_start_afresh_when_somebody_leaves(shop, leaving):
    web, leaver = shop.admin, epoch(shop, "u0")
    assert train(shop, epochs=3)["promoted"]
    first = files(shop)
    shop.clock.advance(hours=1)
    an_hour_on(shop)
    assert not run_next(shop.engine, ModelSettings())

    for number in range(70):  # with so short a history that only training can foresee the new intent
        send(web, f"new{number}", ["browse", "claim voucher"], first_day=12)
    an_hour_on(shop)
    job = run(shop)
    assert job["scheduled"] and job["promoted"] and "Carrying on" in job["log"][0]
    second = files(shop)
    assert Manifest.read(second).intents[:-1] == Manifest.read(first).intents
    assert leaver in registry.serving_owners(shop.engine, "default", "predictor")

    method, path, fields = leaving
    web.call(method, path, {"user_id": "u0", **fields})
    an_hour_on(shop)
    job = run(shop)
    assert job["promoted"] and "Starting afresh with 420 events of 77 people" in str(job["log"])
    assert leaver not in registry.serving_owners(shop.engine, "default", "predictor")
    assert not first.exists() and not second.exists()


def test_memory_activity_and_habits_reach_the_network(app):
    now = app.clock()
    weeks = [{"intent": "gym", "timestamp": (now - timedelta(weeks=n, minutes=5)).isoformat()} for n in range(6)]
    app.admin.call("POST", "/v1/events", {"user_id": "ana", "events": weeks})
    owner, at = epoch(app, "ana"), now + timedelta(weeks=1) - timedelta(minutes=5)

    def inputs():
        user = app.engine.users.at_epoch(owner)
        activity, _ = activity_of(app.engine, user, zoned_events(app.engine, user, at, 10), at)
        return next(Reader(activity, Vocabulary([], [])).read_all([at.timestamp()], [local_min(at)]))[0]

    before = inputs()
    app.admin.say("I am allergic to peanuts.")
    assert app.admin.call("POST", "/v1/habits", {"user_id": "ana"})["memories"]
    after = inputs()
    assert np.count_nonzero(after.step_tokens) == np.count_nonzero(before.step_tokens) + 1
    assert (before.candidates[0, 0, -2:].tolist(), after.candidates[0, 0, -2:].tolist()) == ([0, 0], [1, 1])


def test_a_training_row_is_what_serving_would_have_seen_at_that_time():
    chance, times = random.Random(0), sorted(random.Random(1).choices(range(0, 10**7, 3600), k=1100))
    names = [f"intent {int(chance.expovariate(0.1))}" for _ in times]
    minutes, vocabulary = [time // 60 for time in times], Vocabulary(["intent 0"], ["intent 0"])

    def row(end, start=0):
        reader = Reader(Activity(Timeline(times[start:end], minutes[start:end], names[start:end])), vocabulary)
        return reader.read(np.array(times[place : place + 1]), np.array(minutes[place : place + 1]))[0]

    for place in (1, 40, 1050):
        for whole, cut in zip(row(None), row(times.index(times[place])), strict=True):
            np.testing.assert_allclose(whole, cut, atol=1e-5)


def test_a_batch_of_people_and_versions_gets_what_each_would_alone(tmp_path):
    people = [
        Activity(Timeline([3600.0 * n for n in range(k)], [60 * n for n in range(k)], [*"abcde"[:k]])) for k in (1, 5)
    ]
    inputs, _ = Reader(people[0], Vocabulary([], [])).read(np.array([60.0]), np.array([1]))
    for seed in range(2):
        torch.manual_seed(seed)
        (tmp_path / str(seed)).mkdir()
        export(Network(0), list(map(torch.from_numpy, inputs)), tmp_path / str(seed) / NETWORK)
        (tmp_path / str(seed) / MANIFEST).write_bytes(msgspec.json.encode(Manifest([], {}, 0)))
    models = [Model(tmp_path / str(seed)) for seed in range(2)]
    asked = [(model, Question(None, person, 20_000.0, 333)) for person in people for model in models]
    together = asyncio.run(Predictor._predict.__wrapped__(Predictor(), asked))  # Serve batches only inside a replica
    for (model, question), forecast in zip(asked, together, strict=True):
        assert forecast.chances == pytest.approx(next(model.chances(question.activity, [20_000.0], [333])), abs=1e-6)


def test_the_largest_model_is_under_the_limit(tmp_path):
    reader = Reader(Activity(Timeline([0.0], [0], ["a"])), Vocabulary([], []))
    inputs, _ = reader.read(np.array([60.0]), np.array([1]))
    export(Network(MAX_INTENTS), list(map(torch.from_numpy, inputs)), tmp_path / "network")
    # The weights are kept twice, and the manifest holds a hash for each intent.
    assert 2 * (tmp_path / "network").stat().st_size + 100 * MAX_INTENTS < 2_300_000


def test_serving_needs_no_torch():
    check = "import sys, models.predictor.serving, memory.prediction.predicting; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[3]).returncode == 0


def test_calibration_error_is_the_gap_between_confidence_and_hits():
    scores = score([({"a": 0.9, "b": 0.1}, answer) for answer in "aabc"])
    assert (scores["top_1"], scores["top_3"], scores["calibration_error"]) == (0.5, 0.75, 0.4)
