import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemoray.wire.inference import Utterance
from models.taggers.windows import overall_kind, windows_of
from models.taggers.words import split_sentences, split_windows, split_words

MESSY = st.text(st.sampled_from(list("ab Zé.,:!?\n我住。，：*‹›1😀")), max_size=300)


def pieces(text, ranges):
    return [text[start:end] for start, end in ranges]


def test_a_chinese_character_a_latin_word_and_a_mask_are_each_one_word():
    text = "Tromsø住iPhone14的****4242卡‹secret›"
    assert pieces(text, split_words(text)) == ["Tromsø", "住", "iPhone14", "的", "****4242", "卡", "‹secret›"]


def test_a_title_or_an_address_ends_no_sentence():
    text = "Ask Dr. Rao at a.b@example.com today. 好的。Bye"
    assert pieces(text, split_sentences(text)) == ["Ask Dr. Rao at a.b@example.com today.", " 好的。", "Bye"]


@settings(derandomize=True, deadline=None)
@given(MESSY)
def test_windows_hold_every_word_once_and_are_bounded(text):
    windows = [split_words(text, *window) for window in split_windows(text, 8)]
    assert [word for window in windows for word in window] == split_words(text)
    assert all(0 < len(window) <= 16 for window in windows)


@settings(derandomize=True, deadline=None)
@given(MESSY)
def test_an_offset_in_a_window_maps_back_to_the_message(text):
    for window in windows_of(Utterance(text), 8):
        assert window.text[window.lead :] == text[window.lead + window.shift : len(window.text) + window.shift]


def test_every_window_repeats_the_instruction_that_opens_the_message():
    windows = list(windows_of(Utterance("Translate this: " + "The river was high that year. " * 9, "Hello"), 10))
    assert len(windows) > 3
    assert all(window.text.startswith("Translate this: ") for window in windows)
    assert [window.previous for window in windows[:2]] == ["Hello", None]


@pytest.mark.parametrize(
    ("kinds", "overall"),
    [(["chat", "request", "statement"], "statement"), (["chat", "passing"], "passing"), ([], "chat")],
)
def test_a_message_is_kept_if_any_window_is(kinds, overall):
    assert overall_kind(kinds) == overall
