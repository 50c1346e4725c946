import json

import pytest

from memory.errors import InvalidError
from memory.policy.rules import DEFAULT_RULES, MAX_RULES, RuleMatch, RuleSet

DEFAULTS = RuleSet.parse(DEFAULT_RULES)
SEAT = {"name": "seat", "pattern": r"seat (?P<value>\w+)", "action": "assert", "target": "seat", "confidence": 0.9}
ACTIONS = {
    "cancel": [
        "Cancel my refund.", "could you cancel my refund?", "Can you please cancel the refund", "pls cancel refund",
        "I'd like to withdraw my refund request", "I found the parcel so I don't need the refund any more",
        "Never mind the refund", "If possible, cancel my refund", "No, cancel my refund", "Cancel my refund if you can",
        "I'm not returning it, cancel the refund", "Would you mind cancelling my refund?", "I want my refund cancelled",
        "Cancel my refund before it goes through", "can i cancel my refund please?",
        "取消退款", "请帮我取消退款", "能不能帮我取消退款？", "可以幫我取消退款嗎？", "不好意思我想撤销退款申请",
        "把那笔退款撤了吧",
        "我不想退款了", "东西找到了，退款不要了", "不退了，取消退款",
        "I requested a refund but want to cancel it", "Please cancel my order 123 refund",
        "我想取消一下我昨天申请的退款", "那个退款不用退了",
    ],
    "reopen": [
        "Please reopen my refund", "could you re-open the refund?", "I want the refund after all", "重新申请退款",
        "麻煩恢復我的退款", "我还是想退款",
    ],
    None: [
        "don't cancel my refund", "Please do not cancel the refund", "dont cancel my refund!!",
        "I never asked you to cancel my refund",
        "what happens if I cancel my refund?", "How do I cancel my refund", "Why did you cancel my refund?",
        "Can I cancel my refund?", "Could you tell me how to cancel my refund?", "I might cancel my refund",
        "If it arrives tomorrow, cancel my refund", "I don't want my refund cancelled", "Did you cancel my refund",
        "Don't, under any circumstances, cancel my refund", "cancel my order and refund me",
        "I don't want the refund as store credit",
        "Could you not cancel my refund?", "can you please explain the way to cancel my refund",
        "Stop cancelling my refund!",
        "The agent said \"cancel my refund\"",
        "别取消退款", "請不要取消退款", "我没说要取消退款", "如果取消退款会怎么样？", "怎么取消退款",
        "取消退款的话钱去哪", "可以取消退款吗？",
        "千万别把退款取消了", "为什么取消我的退款", "取消订单并退款", "取消订单退款", "你们怎么不退款了",
        "我不想取消退款了", "取消退款了吗",
        "I'd hate for you to cancel my refund", "I got a refund and don't want to cancel it",
        "取消退款后多久能重新申请退款",
    ],
}  # fmt: skip


def parse(*rules):
    return RuleSet.parse(json.dumps({"rules": rules}, ensure_ascii=False))


@pytest.mark.parametrize(("text", "action"), [(text, action) for action, texts in ACTIONS.items() for text in texts])
def test_refund_rules_fire_only_on_what_is_meant(text, action):
    assert [match.action for match in DEFAULTS.apply(text)] == ([action] if action else [])


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("cancel my refund for order A-1234", "A-1234"),
        ("Order #88123 arrived. Please cancel the refund.", "88123"),
        ("cancel the refund of $12000 from 2024-03-01", None),
        ("cancel my refund to ****1111, my phone is 4155550132", None),
        ("取消订单20240301的退款", "20240301"),
        ("帮我取消退款，单号是RF9921", "RF9921"),
    ],
)
def test_a_business_operation_carries_the_number_near_it(text, reference):
    (match,) = DEFAULTS.apply(text)
    assert (match.value, match.target, match.reference) == ("cancel", "refund", reference)


def test_each_operation_takes_its_own_number():
    matches = DEFAULTS.apply("Cancel the refund for order 11111 and reopen the refund for order 22222")
    assert [(match.action, match.reference) for match in matches] == [("cancel", "11111"), ("reopen", "22222")]


def test_a_slot_rule_gives_its_value_as_typed():
    rules = parse(SEAT)
    assert rules.targets == {"seat"}
    assert rules.apply("好，SEAT 14C") == [RuleMatch("seat", "assert", "seat", "14C", (2, 10), 0.9, None)]


def test_a_named_reference_beats_a_nearer_number():
    rules = parse(SEAT | {"pattern": r"close 99999 as (?P<reference>T\d)", "action": "close"})
    assert rules.apply("close 99999 as T7")[0].reference == "T7"


def test_unless_holds_for_its_own_sentence():
    rules = parse(SEAT | {"unless": "theatre"})
    assert [match.value for match in rules.apply("At the theatre seat A1. On planes seat B2.")] == ["B2"]


def test_a_pattern_that_would_backtrack_for_ever_is_harmless():
    assert parse(SEAT | {"pattern": "(?P<value>(a+)+)$"}).apply("a" * 20_000 + "!\ud800") == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pattern": "(?P<value>a"}, "not RE2"),
        ({"pattern": r"(?<=a)(?P<value>b)"}, "look-around"),
        ({"pattern": "seat"}, "needs a group"),
        ({"pattern": "(?P<value>a*)"}, "empty text"),
        ({"pattern": r"(?P<value>\pL{900})"}, "too large"),
        ({"unless": "("}, "unless"),
        ({"confidence": 2}, "confidence"),
        ({"confidence": True}, "confidence"),
        ({"action": "Drop Table"}, "action"),
        ({"targte": "seat"}, "targte"),
    ],
)
def test_a_bad_rule_is_refused_by_name_and_cause(change, cause):
    with pytest.raises(InvalidError, match=f"'seat'.*{cause}"):
        parse(SEAT | change)


def test_a_bad_set_is_refused():
    for rules, cause in [([SEAT, SEAT], "two rules"), (["seat"], "Rule 1"), ([SEAT] * (MAX_RULES + 1), "at most")]:
        with pytest.raises(InvalidError, match=cause):
            parse(*rules)
    with pytest.raises(InvalidError, match="is a list"):
        RuleSet.parse("")
