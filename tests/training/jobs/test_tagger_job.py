import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from benchmarks import lora_step
from memory.learning.reviews import reviewed
from mnemoray.wire.inference import Utterance
from models.intents import NETWORK_FILE
from models.settings import ModelSettings
from models.taggers.engines import load_tagger
from models.taggers.generative import model_folder
from models.taggers.tuned import Taggers
from tests.memory.ruled import with_rules
from tests.models.taggers.test_generative import SMALL, tiny_qwen
from tests.training.jobs.steps import INTENTS, extract, send, train
from training.corpus_file import Example, Span
from training.tagger.facts import judge_facts
from training.tagger.intents import calibrated, judge_intents
from training.tagger.lora import answer_loss, answer_of

BRANCHES = [
    "Elm Row",
    "Harbour",
    "Northgate",
    "Old Mill",
    "Riverside",
    "Kingsway",
    "Market Square",
    "Abbey",
    "Docklands",
]
WAYS = [
    "I bank at the {} branch.",
    "My branch is {}.",
    "{} is my home branch.",
    "I opened it at {}.",
    "I use the {} branch.",
]
FACTS = [
    {"text": way.format(name), "facts": [{"slot": "branch", "value": name}]} for name, way in product(BRANCHES, WAYS)
]
NOISE = random.Random(0).choices("ab", k=40)
SLOTS = "branch: {description: the person's bank branch}\n"


@pytest.fixture
def bank(web, monkeypatch):
    monkeypatch.setattr("training.tagger.recipe._REGRESSION_EXAMPLES", {"span": 600, "generative": 2})
    web.call("PUT", "/v1/slots", {"document": SLOTS})
    return web


def facts(web, text):
    return [(memory["slot"], memory["value"]) for memory in extract(web, text)["memories"] if memory["slot"]]


def test_a_tenants_own_slot_is_learned_nothing_is_forgotten_and_bad_intents_do_not_ride_along(bank):
    send(bank, FACTS)
    send(bank, [{"text": f"note {index}", "intent": label} for index, label in enumerate(NOISE)])
    done = train(bank)
    assert done["promoted"], (done["reason"], done["metrics"])
    assert facts(bank, "My branch is Westfield.") == [("branch", "Westfield")]
    assert facts(bank, "我对花生过敏") == [("allergy", "花生")]
    assert extract(bank, "note 3")["intent"] is None


def test_a_job_with_epochs_tunes_the_encoder_for_intents(app, web):
    send(web, INTENTS)
    done = train(web, epochs=1)
    assert done["promoted"] and (app.settings.data_dir / "models" / done["id"] / "intents" / NETWORK_FILE).exists()
    assert extract(web, "somebody took my card")["intent"] == "lost_card"


def test_a_few_right_answers_vouch_for_less_confidence_than_many():
    few, many = (calibrated(np.tile([1.0, 0.0], (count, 1)), [0] * count, usual=1)[0] for count in (5, 100))
    assert 1 < few < 1.5 < many


@pytest.mark.parametrize(
    ("accuracy", "log_loss", "wins"), [(0.81, 0.8, True), (0.78, 0.6, True), (0.78, 0.8, False), (0.7, 0.6, False)]
)
def test_log_loss_decides_between_hit_rates_that_differ_by_noise(accuracy, log_loss, wins):
    serving = {"intent_accuracy": 0.8, "intent_log_loss": 0.7, "intent_luck": 0, "intent_held_out": 100}
    assert judge_intents(serving | {"intent_accuracy": accuracy, "intent_log_loss": log_loss}, serving).better == wins


def test_each_decision_becomes_a_marked_text(app, web):
    with_rules(web)
    decisions = {
        "ana": {"decision": "approve"},
        "bo": {"decision": "correct", "slot": "hometown", "value": "Quay Street"},
    }
    for user, decision in (decisions | {"cy": {"decision": "reject"}, "di": {"decision": "approve"}}).items():
        web.say("The berth seems K7 near Quay Street", user=user)
        for review in web.call("GET", "/v1/reviews")["reviews"]:
            web.call("POST", f"/v1/reviews/{review['id']}", decision)
    web.call("PATCH", "/v1/user-settings", {"user_id": "di", "training": False})
    found = [([t.text[m.start : m.end] for m in t.marks], len(t.rejected)) for t in reviewed(app.engine, "default")]
    assert sorted(found) == [([], 1), (["Quay Street"], 0), (["berth seems K7"], 0)]
    assert "There are 3 fully reviewed" in train(web)["reason"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, None),
        ({"regression_f1": 0.8}, "regression set"),
        ({"facts_accepted_wrong": 0.5}, "Check the labels"),
        ({"facts_found": 0.1}, "it finds"),
        ({"facts_settled": 0.4}, "without review"),
    ],
)
def test_facts_must_win_on_the_tenants_texts_and_hold_on_the_regression_set(change, said):
    held = {f"{side}regression_{name}": 0.9 for side, name in product(("", "bundled_"), ("f1", "kept", "skipped"))}
    baseline = held | {"facts_settled": 0.4, "facts_found": 0.8, "facts_accepted_wrong": 0.1}
    verdict = judge_facts(baseline | {"facts_settled": 0.7} | change, baseline)
    assert verdict.better if said is None else not verdict.better and said in verdict.reason


@pytest.fixture
def tiny(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL, offline=False))
    tiny_qwen(tokenizer, 0).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    return ModelSettings(tagger="generative", tagger_model=str(tmp_path / "tiny"))


def test_a_large_models_step_recomputes_activations_and_learns_the_same(tiny, monkeypatch, capsys):
    def losses():
        lora_step.main(Path(tiny.tagger_model), batch_size=2)
        return [float(loss) for loss in re.findall(r"loss ([\d.]+)", capsys.readouterr().out)]

    kept = losses()
    monkeypatch.setattr("training.tagger.lora._RECOMPUTED_FROM", 0)
    assert losses() == pytest.approx(kept) and kept[-1] < kept[0]


def test_sharing_the_instructions_changes_no_loss(tiny):
    tagger, slots = load_tagger(tiny), {"residence": "where"}
    batch = [Example("I live in Porto", spans=(Span(10, 15, "residence"),)), Example("Hello there, you", kind="chat")]
    losses = []
    for example in batch:
        prompt, answer = tagger.prompt_ids(example.text, None, slots), tagger.answer_ids(answer_of(example, slots))
        logits = tagger.model(input_ids=torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 : -1]
        losses.append(torch.nn.functional.cross_entropy(logits, torch.tensor(answer), reduction="none"))
    assert answer_loss(tagger, batch, slots).item() == pytest.approx(torch.cat(losses).mean().item(), rel=1e-4)


def test_a_lora_job_makes_an_adapter_that_leaves_other_tenants_alone(app, bank, tiny, monkeypatch):
    monkeypatch.setattr("training.tagger.lora._RECOMPUTED_FROM", 0)
    monkeypatch.setattr("models.taggers.adapters.ATTACHED", 1)
    send(bank, FACTS[:30])
    done = train(bank, models=tiny, epochs=2, learning_rate=0.02)
    assert done["losses"][-1][1] < done["losses"][0][1], done
    taggers, seen = Taggers(tiny, load_tagger(tiny)), []
    taggers.base.model.lm_head.register_forward_hook(lambda _, __, logits: seen.append(logits.sum().item()))
    own, twin = (taggers.open(app.settings.data_dir / "models" / done["id"]) for _ in range(2))

    def trace(tagger):
        seen.clear()
        tagger.tag([Utterance("Hi")], "", {})
        return seen[0]

    before, adapted, after, evicting, again = (trace(tagger) for tagger in (taggers, own, taggers, twin, own))
    assert before == after != adapted == evicting == again
