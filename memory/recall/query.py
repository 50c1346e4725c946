"""A query, read against one pool: its weighted terms, the speakers it names and what sort of question it is."""

import re
from collections import defaultdict
from dataclasses import dataclass
from heapq import nlargest
from math import log

import numpy as np

from memory.language.terms import terms
from memory.recall.cues import QUERY_CUES
from memory.recall.pool import Pool
from memory.recall.tables import Rows

MAX_TERMS = 128
"""Of a longer query, the most telling terms are kept."""
_ASIDE_WEIGHT = 0.4
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[.!?])\s")
_QUOTED = re.compile(r'“[^”“]*”|"[^"]*"|「[^」「]*」')


@dataclass(frozen=True)
class Term:
    text: str
    places: Rows
    emphasis: float
    """Lower for a term that only leads up to the question."""
    weight: float


@dataclass(frozen=True)
class Query:
    terms: list[Term]
    names: set[str]
    """The terms that name a speaker. They are not keywords: a turn that holds a name is usually said to its bearer."""
    speakers: list[int]
    cues: dict[str, bool]


def read_query(text: str, pool: Pool) -> Query:
    emphasis: dict[str, float] = defaultdict(float)
    for part, weight in (text, _ASIDE_WEIGHT), (question_of(text), 1.0):
        emphasis.update(dict.fromkeys(terms(part), weight))
    present = np.bincount(pool.column("speaker"), minlength=len(pool.index.speakers))
    named = {}
    for speaker, code in pool.index.speakers.items():
        if speaker != "user" and present[code] and (name := _name_in(speaker, emphasis)):
            named[code] = name
    names = set().union(*named.values())
    found = []
    for term, weight in emphasis.items():
        if term not in names:
            places = pool.holding(term)
            found.append(Term(term, places, weight, weight * rarity(len(places), pool.size)))
    kept = nlargest(MAX_TERMS, found, key=lambda term: (len(term.places) > 0, term.weight))
    return Query(kept, names, list(named), QUERY_CUES.found(text))


def question_of(text: str) -> str:
    """The sentence that does the asking: the last with a question mark, else the last, and whatever follows it."""
    outside_quotes = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    sentences = _SENTENCE_END.finditer(outside_quotes.rstrip().rstrip("。！？.!?"))
    mark = max(outside_quotes.rfind("?"), outside_quotes.rfind("？"))
    return text[max((end.end() for end in sentences if mark < 0 or end.end() <= mark), default=0) :].strip()


def rarity(holders: int, size: int) -> float:
    """BM25's inverse document frequency, scaled so that a term held once counts 1 however small the pool."""
    return log((size + 1) / (max(holders, 1) + 0.5)) / log((size + 1) / 1.5)


def _name_in(speaker: str, query_terms: dict[str, float]) -> set[str]:
    """A given name or a surname is enough; one character of a Chinese name is not."""
    name = set(terms(speaker))
    shared = name & query_terms.keys()
    return shared if shared == name or any(len(term) > 1 and not term.isdigit() for term in shared) else set()
