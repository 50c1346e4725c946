"""Finds the particular papers that a message speaks of: "last month's report", "my visa application"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from memory.entities.matching import Phrase
from memory.entities.words import LISTS, OWNERS, PLAIN, Vocabulary, is_han
from memory.language.dates import find_period

MOST_READ = 10
_MOST_QUALIFIERS, _MOST_CHARACTERS = 3, 6
_DATE_WORDS, _DATE_CHARACTERS = 5, 10
_PAPERS, _PUBLIC = Vocabulary(LISTS["papers"].items()), Vocabulary([("public", LISTS["public"])])
_VAGUE, _LINKS, _DATED_BY = (frozenset(LISTS[name]) for name in ("vague", "links", "dated_by"))

Period = tuple[datetime, datetime]
Reader = Callable[[int, int], Period | None]


@dataclass(frozen=True)
class Paper:
    head: range
    words: str
    concepts: set[str]
    about: Period | None


def find_papers(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Iterator[Paper]:
    """One is particular if it has a date, or both an owner and a quality."""
    said = phrase.tokens

    def period(start: int, stop: int) -> Period | None:
        return find_period(phrase.words_at(range(start, stop)), said_at, zone) if start < stop else None

    for head, concepts in islice(_PAPERS.find(said), MOST_READ):
        chinese, start = is_han(said[head.start]), head.start
        reach = _MOST_CHARACTERS if chinese else _MOST_QUALIFIERS
        while head.start - start < reach and phrase.joined(start) and said[start - 1] not in PLAIN:
            start -= 1
        if _PUBLIC.concepts(said[start : head.stop]) or _is_no_paper(phrase, start, head):
            continue
        is_owned = not OWNERS.isdisjoint(said[max(0, start - 1 - chinese) : start])
        is_owned |= chinese and len(head) > 2 and head.start - start > 1  # Chinese needs no article: 差旅报销单.
        is_specific = len(head) > 2 or not _VAGUE.issuperset(said[start : head.start])
        dated = _date_before(phrase, start, head, period) or (is_owned and _date_after(phrase, start, head, period))
        if dated:
            yield Paper(head, phrase.words_at(dated[0]), concepts, dated[1])
        elif is_owned and is_specific:
            yield Paper(head, phrase.words_at(range(start, head.stop)), concepts, None)


def _is_no_paper(phrase: Phrase, start: int, head: range) -> bool:
    """ "My friend Bill", "my favourite form of exercise"."""
    is_name = start < head.start and phrase.words_at(head).istitle() and phrase.words_at([head.start - 1]).islower()
    return is_name or phrase.tokens[head.stop : head.stop + 1] == ("of",)


def _date_before(phrase: Phrase, start: int, head: range, period: Reader) -> tuple[range, Period] | None:
    """The fewest words that give the period count as the date."""
    first = max(0, start - (_DATE_CHARACTERS if is_han(phrase.tokens[head.start]) else _DATE_WORDS))
    if (about := period(first, head.start)) is None:
        return None
    begin = max(place for place in range(first, head.start) if period(place, head.start) == about)
    end = min(place for place in range(begin + 1, head.start + 1) if period(begin, place) == about)
    # In "yesterday I sent the report" the date is the deed's.
    leads = _LINKS.issuperset(phrase.tokens[end:start]) or phrase.tokens[start - 1] == "的"
    return (range(min(begin, start), head.stop), about) if leads else None


def _date_after(phrase: Phrase, start: int, head: range, period: Reader) -> tuple[range, Period] | None:
    if not (phrase.joined(head.stop) and phrase.tokens[head.stop] in _DATED_BY):
        return None
    stops = range(head.stop + 2, min(len(phrase.tokens), head.stop + _DATE_WORDS - 1) + 1)
    about = period(head.stop, stops[-1]) if stops else None
    return (range(start, next(stop for stop in stops if period(head.stop, stop) == about)), about) if about else None
