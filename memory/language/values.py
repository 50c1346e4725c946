"""Whether two values are the same, and where a text mentions one.

Unlike search terms, a value keeps its order and its small words: "before noon" is not "after noon".
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from memory.language.lexicon import HAN, fold, word_lists

Words = tuple[str, ...]
Span = tuple[int, int]

_LISTS = word_lists(__file__)
_WORD = re.compile(f"[{HAN}]|[^\\W_{HAN}]+[+#]*")
_ARTICLES = frozenset(_LISTS["articles"])
_CONSUMING = frozenset(_LISTS["consuming"])


def words(value: str) -> Words:
    found = tuple(word for word, _ in _located(value))
    return found[1:] if len(found) > 1 and found[0] in _CONSUMING else found


def essence(value: str) -> frozenset[str]:
    """What a preference is about: "spicy" of "no spicy food"."""
    return frozenset(words(value)) - _filler()


def contains(whole: Words, part: Words) -> bool:
    return next(_starts(whole, part), None) is not None


def mentions(text: str, value: str) -> list[Span]:
    located, part = list(_located(text)), words(value)
    starts = _starts(tuple(word for word, _ in located), part)
    return [(located[i][1][0], located[i + len(part) - 1][1][1]) for i in starts]


def _starts(whole: Words, part: Words) -> Iterator[int]:
    return (i for i, word in enumerate(whole) if part and word == part[0] and whole[i : i + len(part)] == part)


def _located(text: str) -> Iterator[tuple[str, Span]]:
    found = [(_singular(match[0]), match.span()) for match in _WORD.finditer(fold(text))]
    # An article counts at the end, as in "vitamin A".
    return (item for item in found if item[0] not in _ARTICLES or item is found[-1])


def _singular(word: str) -> str:
    """A full stemmer would make one value of "nurse" and "nursing", or of "Julie" and "July"."""
    if len(word) < 4 or word[-1] != "s" or word[-2] == "s":
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("oes", "ches", "shes", "xes")) else word[:-1]


@lru_cache
def _filler() -> frozenset[str]:
    return frozenset(words(" ".join(_LISTS["filler"])))
