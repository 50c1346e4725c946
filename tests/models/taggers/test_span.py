import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemoray.wire.inference import Utterance
from models.settings import ModelSettings
from models.taggers.engines import engine_for
from models.taggers.span.tagger import load_span
from models.taggers.span.weights import BUNDLED, SpanConfig
from models.taggers.words import MASK, split_words
from models.transformer import ModelError
from tests.models.taggers.slots import SLOTS


def read(tagger, text, previous=None, slots=SLOTS):
    return tagger.tag([Utterance(text, previous)], "tenant", slots)[0]


def told(reading):
    return [(op.action, op.subject, op.target, op.value) for op in reading.operations if op.confidence >= 0.7]


@pytest.mark.parametrize(
    ("text", "previous", "operation"),
    [
        ("We're living in Maribor now.", None, ("assert", "user", "residence", "Maribor")),
        ("我在北京住", None, ("assert", "user", "residence", "北京")),
        ("我對蝦過敏", None, ("assert", "user", "allergy", "蝦")),
        ("I WORK AT SIEMENS", None, ("assert", "user", "employer", "SIEMENS")),
        ("I no longer take warfarin.", None, ("end", "user", "medication", "warfarin")),
        ("My aunt is allergic to cashews.", None, ("assert", "aunt", "allergy", "cashews")),
        ("My uncle rang today. He lives in Perth.", None, ("assert", "uncle", "residence", "Perth")),
        ("She has asthma.", "How is your sister?", ("assert", "sister", "condition", "asthma")),
        ("Electrician.", "What do you do for a living?", ("assert", "user", "occupation", "Electrician")),
        ("Please forget that I have gout.", None, ("forget", "user", "condition", "gout")),
    ],
)
def test_it_finds_what_was_said_and_of_whom(tagger, text, previous, operation):
    assert told(read(tagger, text, previous)) == [operation]


@pytest.mark.parametrize("text", ["What is the capital of Peru?", "谢谢啦", "that other one", "", " \n", "\u200b"])
def test_what_tells_nothing_is_not_a_statement(tagger, text):
    reading = read(tagger, text)
    assert reading.kind in ("request", "chat", "vague")
    assert not reading.operations


def test_a_fact_in_the_middle_of_a_long_message_is_found_where_it_stands(tagger):
    filler = "What time is it in Lima? " * 60
    text = f"{filler}I am allergic to kiwi. {filler}"
    reading = read(tagger, text)
    assert reading.kind == "statement"
    assert [op.evidence for op in reading.operations] == [(text.index("kiwi"), text.index("kiwi") + 4)]


def test_only_the_tenants_slots_are_proposed(tagger):
    assert not read(tagger, "We're living in Maribor now.", slots={"pet": "an animal"}).operations


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from(["my name is ", "phone ", "****4242", "‹secret›", "我住在", "</s>", "\ud83d"]) | st.text())
)
def test_a_value_is_whole_words_of_the_text_and_never_a_mask(tagger, parts):
    text = "".join(parts)
    starts, ends = ({word[side] for word in split_words(text)} for side in (0, 1))
    for op in read(tagger, text).operations:
        assert op.value == text[slice(*op.evidence)]
        assert op.evidence[0] in starts
        assert op.evidence[1] in ends
        assert not MASK.search(op.value)


def test_noise_with_more_pieces_than_the_encoder_has_positions_hides_no_fact(tagger):
    noise = " ".join(["qzx7" * 10] * 70)
    assert ("assert", "user", "allergy", "kiwi") in told(read(tagger, f"{noise}\nI am allergic to kiwi."))


def test_torch_and_onnx_agree(tagger):
    batch = [Utterance("I'm a welder and I live in Gdynia."), Utterance("我妈有糖尿病"), Utterance("Hi!")]
    on_torch = load_span(ModelSettings().model_cache, BUNDLED, "cpu").tag(batch, "", SLOTS)
    assert [told(r) for r in on_torch] == [told(r) for r in tagger.tag(batch, "", SLOTS)]
    assert [len(told(reading)) for reading in on_torch] == [2, 1, 0]


def test_serving_on_a_cpu_needs_neither_torch_nor_the_network(tagger):
    code = (
        "import sys; from models.settings import ModelSettings; from models.taggers.engines import *;"
        "load_tagger(ModelSettings(tagger='span')).tag([Utterance('hi')], '', {});"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    env = {"HF_HUB_OFFLINE": "1", "CUDA_VISIBLE_DEVICES": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | env)


def test_the_bundled_weights_know_every_default_slot_and_stay_small():
    assert set(SLOTS) <= set(SpanConfig.read(BUNDLED).labels)
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 14e6


def test_the_settings_choose_the_engine():
    assert engine_for(ModelSettings(tagger_url="http://127.0.0.1:1/v1")) == "endpoint"
    assert engine_for(ModelSettings(tagger="span", tagger_url="http://127.0.0.1:1/v1")) == "span"
    with pytest.raises(ModelError, match="MNEMORAY_TAGGER_URL"):
        engine_for(ModelSettings(tagger="endpoint"))
