import os
import subprocess
import sys

import numpy as np
import pytest

from mnemoray.wire.inference import Turn

FILLER = "We walked along the river and looked at the old bridges. "


def rows(encoding):
    return np.frombuffer(encoding.vectors.data, np.float16).reshape(-1, encoding.vectors.dim).astype(np.float32)


def test_a_translation_is_nearer_than_another_subject(encoder):
    english, chinese, other = (
        rows(each)[0] for each in encoder.encode(["I have a cat.", "我养了一只猫。", "Rates rose."])
    )
    assert np.linalg.norm(english) == pytest.approx(1, abs=0.01)
    assert english @ chinese > english @ other + 0.4


def test_a_batch_keeps_its_order_and_barely_moves_a_vector(encoder):
    texts = ["tea", FILLER * 3, "", "我住在杭州", "tea", "🙂"]
    for text, together in zip(texts, encoder.encode(texts), strict=True):
        assert rows(together)[0] @ rows(encoder.encode([text])[0])[0] > 0.95


def test_nothing_in_gives_nothing_out(encoder):
    assert encoder.encode([]) == []
    assert encoder.rerank("tea", []) == []
    assert encoder.segment([], b"state").state == b"state"


def test_the_end_of_a_long_text_is_read(encoder):
    long, query = encoder.encode([FILLER * 40 + "My passport expires in March. " * 8, "When does my passport expire?"])
    likeness = rows(long) @ rows(query)[0]
    assert likeness[-1] > likeness[0] + 0.4


def test_the_reranker_finds_an_answer_even_late_in_a_long_text(encoder):
    answer = "My brother Tom lives in Bergen."
    wrong, right, long, late = encoder.rerank(
        "Where does Tom live?", ["I like tea.", answer, FILLER * 40, FILLER * 40 + answer]
    )
    assert right > wrong
    assert late > long


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("My cardiologist doubled the dose of my beta blocker.", "health"),
        ("我的血糖最近控制得不好。", "health"),
        ("Most of my savings are in bond funds.", "finance"),
        ("我每个月要还八千块房贷。", "finance"),
        ("My manager moved me to the platform team.", "work"),
        ("我下个月要参加期末考试。", "study"),
        ("I love hiking with my dog.", "general"),
    ],
)
def test_a_plain_statement_gets_its_domain(encoder, text, domain):
    [encoding] = encoder.encode([text])
    assert max(encoding.domains, key=encoding.domains.get) == domain
    assert sum(encoding.domains.values()) == pytest.approx(1, abs=1e-4)


def test_one_sensitive_passage_marks_a_long_text(encoder):
    plain, marked = encoder.encode([FILLER * 60, FILLER * 60 + "My diabetes is worse and I now need insulin. " * 6])
    assert plain.domains["health"] < 0.25 < marked.domains["health"]


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("check order A's shipping, then order B's return policy", "then order B's return policy"),
        ("Where is my parcel? And can I change my billing address?", "And can I"),
        ("查一下订单A的物流，然后看看订单B的退货政策", "然后看看"),
        ("帮我订一张去厦门的机票，另外提醒我明天交电费", "另外提醒"),
    ],
)
def test_two_requests_in_one_message_are_two_units(encoder, text, second):
    assert encoder.segment([Turn("user", text)], b"").starts == [[text.index(second)]]


@pytest.mark.parametrize(
    "text",
    [
        "We had lunch by the lake, then we drove home.",
        "Find the cheapest flight to Oslo, then send me the link.",
        "我先在北京读书，然后去了上海工作。",
    ],
)
def test_a_story_or_a_request_in_two_steps_stays_whole(encoder, text):
    assert encoder.segment([Turn("user", text)], b"").starts == [[]]


def test_serving_needs_neither_torch_nor_the_network(encoder):
    script = """
import sys
sys.modules.update(torch=None, transformers=None, huggingface_hub=None)
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
from mnemoray.wire.inference import Turn
from models.encoder import Encoder, prepare
from models.settings import ModelSettings
prepare(ModelSettings())
encoder = Encoder(ModelSettings())
print(len(encoder.segment([Turn("user", "hello")], b"").encodings), len(encoder.rerank("a", ["b"])))
"""
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1 1\n"
