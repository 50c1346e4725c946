import numpy as np
import pytest

from mnemoray.wire.inference import Turn
from models.segmenter import CosineSegmenter
from models.splitter import pieces_of

ENGLISH = [
    "My bicycle has a flat tyre, where can I get it fixed?",
    "There is a repair shop on Elm Street.",
    "Are they open now?",
    "Yes, until six.",
    "Thanks!",
    "You're welcome.",
    "I need a birthday present for my niece.",
    "How old is she?",
    "She is turning nine.",
]
CHINESE = [
    "我的自行车爆胎了，哪里可以修？",
    "榆树街有一家修车铺。",
    "现在开门吗？",
    "开到六点。",
    "谢谢！",
    "不客气。",
    "我想给侄女挑一份生日礼物。",
    "她多大了？",
    "快九岁了。",
]


def dialogue(texts):
    return [Turn("assistant" if index % 2 else "user", text) for index, text in enumerate(texts)]


def first_turns(starts):
    return [index for index, offsets in enumerate(starts) if offsets]


@pytest.mark.parametrize("texts", [ENGLISH, CHINESE])
def test_a_new_request_starts_a_unit_and_a_follow_up_does_not(encoder, texts):
    assert first_turns(encoder.segment(dialogue(texts), b"").starts) == [6]
    assert first_turns(encoder.segment(dialogue(texts)[::2], b"").starts) == [3]


def test_turns_sent_one_by_one_are_cut_as_when_sent_together(encoder):
    state, starts = b"", []
    for turn in dialogue(ENGLISH):
        segmented = encoder.segment([turn], state)
        state, starts = segmented.state, starts + segmented.starts
    assert starts == encoder.segment(dialogue(ENGLISH), b"").starts


def test_the_state_is_small_and_does_not_grow(encoder):
    short, long = (encoder.segment(dialogue(ENGLISH * times), b"").state for times in (1, 20))
    assert len(short) == len(long) < 4096


def test_tool_output_and_empty_turns_leave_the_topic_alone(encoder):
    state = encoder.segment(dialogue(ENGLISH[:2]), b"").state
    segmented = encoder.segment(
        [Turn("tool", '{"rate": 7.1}'), Turn("assistant", ""), Turn("system", "Be brief.")], state
    )
    assert (segmented.starts, segmented.state) == ([[], [], []], state)


def test_a_state_left_by_the_other_strategy_starts_afresh(encoder):
    _, foreign = CosineSegmenter().step(b"", True, "", np.ones(384))
    assert encoder.segment(dialogue(ENGLISH), foreign).starts == encoder.segment(dialogue(ENGLISH), b"").starts


@pytest.mark.parametrize(("cosine", "starts"), [(0.59, True), (0.61, False)])
def test_the_cosine_rule_cuts_under_its_threshold(cosine, starts):
    first, state = CosineSegmenter().step(b"", True, "", np.array([1.0, 0]))
    assert not first
    assert CosineSegmenter().step(state, True, "", np.array([cosine, np.sqrt(1 - cosine**2)]))[0] is starts


@pytest.mark.parametrize(
    "text", ["I like salt and pepper.", "Where is it?", "Well, then it is fine", "a, then b; " * 999]
)
def test_an_ordinary_or_very_long_message_needs_no_more_vectors(text):
    assert pieces_of(text) == []
