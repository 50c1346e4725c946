"""Promotion, rollback and privacy, on intents, which fit in a moment."""

import asyncio
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from deployments.handles import RemoteTagger
from deployments.tagger import Tagger
from memory.learning.samples import stored_samples
from mnemoray.wire.training import Sample, Weights
from models.settings import ModelSettings
from models.taggers.tuned import Taggers, TunedTagger
from tests.app import App
from tests.memory.erasure.steps import erase
from tests.training.jobs.steps import INTENTS, extract, send, serving, train, versions
from training.runner import run_next

LOST = "somebody took my card"
KAYAKS = [{"text": f"rent a zanzibar kayak for {n} days", "intent": "kayak", "user_id": "ana"} for n in range(12)]


class Unbatched(Tagger):
    """Serve batches only inside a replica."""

    async def _tag(self, request):
        return (await Tagger._tag.__wrapped__(self, [request]))[0]


def test_a_winning_job_serves_its_own_tenant_at_once_and_is_named_in_the_audit(app, web):
    send(web, INTENTS)
    done = train(web, seed=3)
    assert (done["status"], done["promoted"], done["version"]) == ("succeeded", True, 1)
    assert extract(web, LOST)["intent"] == "lost_card" and extract(app.tenant(), LOST)["intent"] is None
    (version,) = versions(web)
    assert version["fingerprint"] and version["settings"]["seed"] == 3 and version["metrics"] == done["metrics"]
    (fact,) = [memory for memory in web.say("I live in Porto.")["memories"] if memory["slot"] == "residence"]
    assert "tagger-v1" in web.get(f"/v1/memories/{fact['id']}/history").text


def test_shuffled_labels_are_not_promoted(web):
    labels = random.Random(0).sample([sample["intent"] for sample in INTENTS], len(INTENTS))
    send(web, [sample | {"intent": label} for sample, label in zip(INTENTS, labels, strict=True)])
    done = train(web)
    assert (done["status"], done["promoted"]) == ("succeeded", False) and "luck" in done["reason"]
    assert extract(web, LOST)["intent"] is None


def test_a_candidate_that_only_equals_the_serving_version_is_not_promoted(web):
    send(web, INTENTS)
    assert [train(web)["promoted"] for _ in range(2)] == [True, False] and serving(web) == [1]


def test_rollback_steps_back_through_what_served(web):
    send(web, INTENTS)
    train(web), train(web), train(web, promote=False)
    web.call("PUT", "/v1/training/models/tagger/serving", {"version": 3})
    for expected in ([1], []):
        web.call("POST", "/v1/training/models/tagger/rollback")
        assert serving(web) == expected
    assert extract(web, LOST)["intent"] is None
    assert web.post("/v1/training/models/tagger/rollback").status_code == 409
    assert web.put("/v1/training/models/tagger/serving", json={"version": 9}).status_code == 404


def test_a_replica_switches_with_no_failed_request(app, web):
    send(web, INTENTS)
    train(web, promote=False)

    def switch_under_load():
        with ThreadPoolExecutor(4) as pool:
            seen = []
            for version in (0, 1, 0, 1):
                in_flight = [pool.submit(extract, web, LOST) for _ in range(8)]
                web.call("PUT", "/v1/training/models/tagger/serving", {"version": version})
                seen.append(extract(web, LOST)["intent"])
                assert {request.result()["intent"] for request in in_flight} <= {None, "lost_card"}
            return seen

    async def main():
        handle = SimpleNamespace(deployment_name="Tagger", tag=SimpleNamespace(remote=Unbatched(ModelSettings()).tag))
        app.engine.tagger = RemoteTagger(handle, asyncio.get_running_loop(), 60)
        return await asyncio.to_thread(switch_under_load)

    assert asyncio.run(main()) == [None, "lost_card", None, "lost_card"]


def test_a_version_whose_files_are_lost_costs_no_request(app, web):
    send(web, INTENTS)
    shutil.rmtree(app.settings.data_dir / "models" / train(web)["id"])
    assert extract(web, "I live in Porto.")["memories"][0]["value"] == "Porto"
    assert train(web)["promoted"] and extract(web, LOST)["intent"] == "lost_card"


def test_weights_can_lie_at_a_uri(encoder, tagger, tmp_path):
    app = App(encoder, Taggers(ModelSettings(), tagger), data_dir=tmp_path, artifacts_uri="memory://bucket/models")
    send(app.admin, INTENTS)
    assert train(app.admin)["promoted"] and extract(app.admin, LOST)["intent"] == "lost_card"
    assert not (tmp_path / "models").exists()
    app.engine.close()


def test_the_weekly_fit_runs_only_after_a_week_with_new_samples(app, web):
    app.run_job("weekly fits")
    app.clock.advance(days=1)
    send(web, INTENTS)
    for expected in (True, False):
        app.clock.advance(days=6 if expected else 7)
        assert app.run_job("weekly fits") and run_next(app.engine, ModelSettings()) == expected
    assert serving(web) == [1]


@pytest.mark.parametrize("leave", ["erasure", "opt-out"])
def test_the_nightly_fit_forgets_a_person_who_left_though_it_is_no_better(app, web, leave):
    send(
        web, INTENTS + KAYAKS + [kayak | {"user_id": "bo", "intent": "hours", "text": "open late?"} for kayak in KAYAKS]
    )
    first = train(web)
    assert first["promoted"]
    app.run_job("fits that forget")
    assert not run_next(app.engine, ModelSettings())
    if leave == "erasure":
        erase(app)
    else:
        web.call("PATCH", "/v1/user-settings", {"user_id": "ana", "training": False})
        assert send(web, KAYAKS) == {"stored": 0, "opted_out": len(KAYAKS)}
    app.clock.advance(days=1)
    assert app.run_job("fits that forget") and run_next(app.engine, ModelSettings())
    assert [(v["serving"], v["available"]) for v in versions(web)] == [(True, True), (False, False)]
    assert extract(web, KAYAKS[0]["text"])["intent"] != "kayak"
    assert not (app.settings.data_dir / "models" / first["id"]).exists()
    assert web.put("/v1/training/models/tagger/serving", json={"version": 1}).status_code == 409


def test_no_file_holds_a_sample_and_no_sample_a_secret(app, web):
    send(web, [*INTENTS, *KAYAKS, {"text": "zanzibar, my password is hunter2-x9", "intent": "kayak"}])
    train(web)
    (app.settings.data_dir / "control").write_text("zanzibar")
    files = [path for path in app.settings.data_dir.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"zanzibar" in path.read_bytes()] == ["control"]
    assert not any("hunter2" in sample.text for _, sample in stored_samples(app.engine, "default", Sample))


def test_deleting_a_memory_takes_the_persons_earlier_samples(app, web):
    (note,) = web.add("I want a zanzibar kayak.")
    send(web, [*KAYAKS, INTENTS[0]])
    web.call("DELETE", f"/v1/memories/{note['id']}")
    assert [sample.text for _, sample in stored_samples(app.engine, "default", Sample)] == [INTENTS[0]["text"]]
    app.run_job("training upkeep")
    app.clock.advance(days=1)
    assert app.run_job("training upkeep") and web.call("GET", "/v1/training/samples")["samples"] == 1


def test_only_a_request_for_intents_waits_for_a_slow_load(tagger, tmp_path, monkeypatch):
    loaded = threading.Event()
    monkeypatch.setattr(Taggers, "open", lambda *_: loaded.wait(10) and TunedTagger("", tagger, None))
    taggers, weights = Taggers(ModelSettings(), tagger, wait_s=0), Weights("tagger-v1", str(tmp_path))
    assert taggers.tuned(weights) is tagger
    threading.Timer(0.05, loaded.set).start()
    assert taggers.tuned(weights, intents=True).name == "tagger-v1"
