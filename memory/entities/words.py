"""Cuts names and phrases into comparable tokens, and finds the sorts of thing that they speak of."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from memory.entities.types import Types
from memory.language.lexicon import HAN, fold, word_lists
from memory.language.values import Span, Words, words

LISTS = word_lists(__file__)
_TOKEN = re.compile(rf"[{HAN}]|\d+|(?<!')[^\W\d_{HAN}]+")
_HAN = re.compile(f"[{HAN}]")


def located(text: str) -> list[tuple[str, Span]]:
    """Letters and digits part, so "iphone14" is "iPhone 14". Each Chinese character is a token."""
    return [(_singular(found[0]), found.span()) for found in _TOKEN.finditer(fold(text))]


@lru_cache(65_536)
def tokens(name: str) -> Words:
    return tuple(token for token, _ in located(name))


def is_han(token: str) -> bool:
    return _HAN.match(token) is not None


def units(said: Words) -> Iterator[tuple[str, range]]:
    """What can match by itself, and where: a word, a number, or two Chinese characters."""
    for place, token in enumerate(said):
        if token in PLAIN:
            continue
        if not is_han(token):
            yield token, range(place, place + 1)
        elif place + 1 < len(said) and is_han(following := said[place + 1]) and following not in PLAIN:
            yield token + following, range(place, place + 2)


class Vocabulary:
    """Finds phrases, each with the concepts that it stands for."""

    def __init__(self, groups: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._concepts: dict[Words, set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for concept, phrases in groups:
            for phrase in filter(None, map(tokens, phrases)):
                self._concepts[phrase].add(concept)
                self._lengths[phrase[0]].add(len(phrase))

    def find(self, said: Words) -> Iterator[tuple[range, set[str]]]:
        """The longest phrase at each place, without overlaps."""
        end = 0
        for start, token in enumerate(said):
            if start >= end and token in self._lengths:
                phrases = (said[start : start + length] for length in sorted(self._lengths[token], reverse=True))
                if phrase := next((phrase for phrase in phrases if phrase in self._concepts), None):
                    end = start + len(phrase)
                    yield range(start, end), self._concepts[phrase]

    def concepts(self, said: Words) -> set[str]:
        return {concept for _, concepts in self.find(said) for concept in concepts}


def spoken(types: Types) -> Vocabulary:
    """What a user calls things. A type's concept is its name after a colon."""
    return _spoken(tuple((f":{name}", kind.words) for name, kind in types.items()))


def hinted(types: Types) -> Vocabulary:
    return _vocabulary(tuple((f":{name}", kind.hints) for name, kind in types.items()))


@lru_cache(1024)
def _spoken(type_words: tuple[tuple[str, Words], ...]) -> Vocabulary:
    any_paper = ((paper, LISTS["any_paper"]) for paper in PAPERS)
    return Vocabulary([*_groups("kinds", "papers", "makes"), *any_paper, *type_words])


@lru_cache(65_536)
def _singular(token: str) -> str:
    return token if token[-1] != "s" else words(token)[0]


def _groups(*names: str) -> list[tuple[str, Sequence[str]]]:
    lists: Iterable[Mapping[str, Sequence[str]]] = (LISTS[name] for name in names)
    return [group for groups in lists for group in groups.items()]


_vocabulary = lru_cache(1024)(Vocabulary)
PLAIN, VARIANTS, UNITS, NUMBERING, OWNERS = (
    frozenset(map(_singular, LISTS[name])) for name in ("plain", "variants", "units", "numbering", "owners")
)
KINDS, PAPERS, MAKES = (frozenset(LISTS[name]) for name in ("kinds", "papers", "makes"))
SORTS, MAKERS = Vocabulary(_groups("kinds", "papers", "lines")), Vocabulary(_groups("makes", "made_by"))
"""What an entity's names say that it is, and who made it."""
POINTERS = Vocabulary([("pointer", LISTS["pointers"])])
