"""Cuts a text into sentences or clauses. The spans touch, and cover the whole text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from memory.language.lexicon import HAN, any_of, fold, word_lists

_WORDS = word_lists(__file__)
_STOP = re.compile(r"""[.!?。！？…\n]+["'”’」』)）]*\s*""")
_LAST_WORD = re.compile(r"[a-z.]*$")
_HAN = re.compile(f"[{HAN}]")
_URL = re.compile(r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]")
_PAUSE = re.compile(rf"(?:[，；]|(?<!\d)[,;]|[,;](?!\d))\s*|(?<=[{HAN}]) +(?=[{HAN}])")
_JOINT = re.compile(
    rf"{any_of(_WORDS['joiners'])} (?:(?:also|then) )?(?:{any_of(_WORDS['subjects'])}"
    rf"|{any_of(_WORDS['possessives'])}(?: [a-z'-]{{1,20}}){{1,3}}?(?:'s| {any_of(_WORDS['verbs'])}))"
    rf"|{any_of(_WORDS['chinese_joiners'])}"
)
# In "my wife and I live in Oslo" the two are one subject.
_HALF_A_SUBJECT = re.compile(r"(?:^|[.,!?] ?)(?:(?:my|our) (?:[a-z-]+ )?[a-z-]+|me|he|she|you) $")


def sentences(text: str) -> list[tuple[int, int]]:
    return _spans(text, _sentence_starts(text))


def clauses(text: str) -> list[tuple[int, int]]:
    folded = fold(text)
    pauses = (pause.end() for pause in _PAUSE.finditer(text))
    joints = (
        joint.start()
        for joint in _JOINT.finditer(folded)
        if not (
            joint[0].startswith("and") and _HALF_A_SUBJECT.search(folded, max(0, joint.start() - 50), joint.start())
        )
    )
    return _spans(text, [*_sentence_starts(text), *pauses, *joints])


def _sentence_starts(text: str) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        marks, start, end = stop[0], stop.start(), stop.end()
        is_chinese = marks[0] in "。！？…" or _HAN.search(text, max(0, start - 1), start) or _HAN.match(text, end)
        is_spaced = marks[-1].isspace() and not (marks.rstrip() == "." and _is_abbreviation(text, start, end))
        if "\n" in marks or is_chinese or is_spaced:
            yield end


def _is_abbreviation(text: str, stop: int, following: int) -> bool:
    before = text[max(0, stop - 12) : stop]
    found = _LAST_WORD.search(fold(before))
    word = found[0] if found else ""
    if word in _WORDS["weak_abbreviations"]:
        return not text[following : following + 1].isupper()
    is_initial = (
        len(word) == 1 and before[-1].isupper() and word != "i" and before[:-1].rstrip().split(" ")[-1].istitle()
    )
    return is_initial or word in _WORDS["abbreviations"]


def _spans(text: str, starts: Iterable[int]) -> list[tuple[int, int]]:
    in_urls = {position for url in _URL.finditer(text) for position in range(url.start() + 1, url.end())}
    cuts = [0, *sorted(set(starts) - in_urls - {0, len(text)}), len(text)]
    spans: list[tuple[int, int]] = []
    worded = False
    for start, end in pairwise(cuts):
        has_words = any(map(str.isalnum, text[start:end]))
        if spans and not (has_words and worded):
            spans[-1] = (spans[-1][0], end)
        elif end > start:
            spans.append((start, end))
        worded = worded or has_words
    return spans
