import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.language.terms import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She paints sunrises", "painted a sunrise"),
        ("The children went swimming", "child goes swam"),
        ("José’s café", "JOSE cafe"),
        ("ＺＸ－４０４７１", "zx-40471"),
        ("ZX40471", "ZX-40471"),
        ("我對花生過敏", "我对花生过敏"),
    ],
)
def test_forms_of_the_same_words_have_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize("text", ["What is it that I'd have been?", "这个是什么呢？", "", "?!… 🙂"])
def test_function_words_and_marks_are_no_terms(text):
    assert terms(text) == []


def test_a_code_is_kept_whole_and_in_parts():
    assert terms("Claim ZX-40471.") == ["claim", "zx40471", "zx", "40471"]


def test_a_long_number_shares_a_term_with_its_mask():
    assert "****4321" in set(terms("Order 5500123409874321")) & set(terms("****4321"))


def test_an_address_is_kept_whole_but_a_hyphenated_word_is_not():
    assert "anaexampleorg" in terms("ana@example.org")
    assert terms("sugar-free") == terms("sugar free")


def test_chinese_gives_characters_and_pairs():
    assert {"磺", "胺", "磺胺", "过敏"} <= set(terms("我对磺胺过敏。"))


def test_no_pair_spans_punctuation():
    assert "京上" not in terms("北京，上海")


def test_latin_inside_chinese_is_a_word_of_its_own():
    assert {"iphon", "手机"} <= set(terms("我的iPhone手机"))


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_only_filled_terms(text):
    assert all(terms(text))
