import random

import numpy as np
import pytest
import torch

from mnemoray.wire.inference import Turn
from models.heads import load_head, save_head
from models.segmenter import HeadSegmenter
from training.topics.dialogues import Dialogue, joined, pk, users_only
from training.topics.network import examples_of, fit, weights_of
from training.topics.scripts import Scripts


def sessions(language, count):
    scripts = Scripts(language, {"joke": ["tell me a joke"]}, random.Random(0))
    return [scripts.session() for _ in range(count)]


def exchange(times):
    return Dialogue([Turn("user", "a"), Turn("assistant", "b")] * times, [])


@pytest.fixture(scope="module")
def dialogues():
    return sessions("en", 48)


@pytest.fixture(scope="module")
def examples(encoder, dialogues):
    def embed(texts):
        return np.array([np.frombuffer(each.vectors.data, np.float16) for each in encoder.encode(texts)], np.float32)

    return examples_of(dialogues, embed)


@pytest.fixture(scope="module")
def voters(examples):
    return [fit(examples[:40], 20, seed) for seed in range(2)]


def test_a_fitted_head_beats_never_splitting_on_other_dialogues(dialogues, examples, voters):
    guesses = [(logits > 0).nonzero().flatten().tolist() for logits in voters[0](examples[40:])]
    assert sum(map(pk, dialogues[40:], guesses)) < sum(pk(dialogue, []) for dialogue in dialogues[40:]) * 0.7


def test_the_saved_head_serves_what_the_live_one_computes(dialogues, examples, voters, tmp_path):
    save_head(weights_of(voters, 0.5), tmp_path / "head.safetensors")
    segmenter, state, served = HeadSegmenter(load_head(tmp_path / "head.safetensors")), b"", []
    for turn, vector in zip(dialogues[-1].turns, examples[-1].vectors.numpy(), strict=True):
        chance, state = segmenter.chance(state, turn.role == "user", turn.text, vector)
        served.append(chance)
    live = torch.stack([voter(examples[-1:])[0] for voter in voters]).sigmoid().mean(0).tolist()
    assert served[1:] == pytest.approx(live[1:], abs=0.01)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_scripts_are_filled_in_and_each_task_opens_with_the_user(language):
    for session in sessions(language, 300):
        assert all(turn.text and not set(turn.text) & set("<>()|") for turn in session.turns)
        assert {session.turns[start].role for start in session.starts} == {"user"}


def test_joining_and_dropping_replies_keep_the_units():
    whole = joined([exchange(2), exchange(1), exchange(3)])
    assert whole.starts == [4, 6]
    assert users_only(whole).starts == [2, 3]


@pytest.mark.parametrize(("guess", "error"), [([4], 0), ([], 2 / 6), ([5], 2 / 6), (range(1, 8), 4 / 6)])
def test_pk_counts_the_pairs_that_are_judged_wrongly(guess, error):
    assert pk(joined([exchange(2), exchange(2)]), guess) == pytest.approx(error)
