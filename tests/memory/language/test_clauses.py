import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.language.clauses import clauses, sentences


def cut(split, marked):
    text = marked.replace("|", "")
    return "|".join(text[start:end] for start, end in split(text))


@pytest.mark.parametrize(
    "marked",
    [
        "I moved. |Did you? |Yes!",
        "I see Dr. Rao at 3 p.m. on Fridays. |She is good.",
        "It cost 3.50, see https://a.example/x?y=1. |Mail a.b@c.example please",
        "Ask John F. Kennedy. |I take vitamin D. |It helps.",
        'He said "no." |Then he left',
        "我住在成都。|你呢？|挺好的!|真的",
        "one\n\n|two",
    ],
)
def test_sentences_end_only_where_they_do(marked):
    assert cut(sentences, marked) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "I'm a nurse |and I live in Tromsø.",
        "I like salt and pepper, |but my son is picky",
        "My wife and I live in Oslo",
        "I live with my wife and my son",
        "I paid 1,200 euros; |it hurt",
        "see https://a.example/a,b now",
        "我对花粉和海鲜过敏，|我爸没有|但是他怕猫",
        "我住在成都 |我喜欢火锅、串串",
    ],
)
def test_clauses_part_at_pauses_and_new_subjects(marked):
    assert cut(clauses, marked) == marked


@settings(derandomize=True, deadline=None)
@given(st.text("aI .,!\n。，我1") | st.text())
def test_spans_cover_the_text_exactly(text):
    for split in (sentences, clauses):
        assert "".join(text[start:end] for start, end in split(text)) == text
        assert all(start < end for start, end in split(text))
