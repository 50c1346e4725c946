import json

import numpy as np

from models.domains import DomainHead, listed
from training.corpus_file import is_held_out, load_corpus
from training.domains import fit, public_requests, score


def test_a_small_fit_learns_the_domains_and_survives_saving(encoder, tmp_path):
    def embed(texts):
        return np.array([np.frombuffer(each.vectors.data, np.float16, 384) for each in encoder.encode(texts)], "f")

    corpus = load_corpus(copies=1)
    lines = [
        each for domain in {each.domain for each in corpus} for each in [e for e in corpus if e.domain == domain][:120]
    ]
    train, test = ([each for each in lines if is_held_out(each, 0.2) == side] for side in (False, True))
    fit(train, train[::10], embed).save(tmp_path)
    assert score(DomainHead.load(tmp_path), test, embed).accuracy > 0.6


def test_an_intents_own_label_comes_before_its_groups(tmp_path):
    sets = {
        "clinc150-train": [("taxes", "work"), ("pto_used", "work"), ("insurance", "work"), ("recipe", "kitchen")],
        "massive-zh-train": [],
        "banking77-train": [],
    }
    (tmp_path / "intents").mkdir()
    for name, rows in sets.items():
        lines = [json.dumps({"text": intent, "intent": intent, "domain": group}) + "\n" for intent, group in rows]
        (tmp_path / "intents" / f"{name}.jsonl").write_text("".join(lines))
    labels = {each.text: each.domain for each in public_requests(tmp_path)}
    assert labels == {"taxes": "finance", "pto_used": "work", "recipe": "general"}


def test_a_listed_word_counts_whole_or_by_its_ending_in_either_language():
    assert listed("Two PILLS of candesartan") == listed("吃pill了") == listed("我有肾结石") == ["health"]
    assert listed("My credit-score fell after the surgery") == ["health", "finance"]
    assert listed("A pillow for April, and a taxi") == []
