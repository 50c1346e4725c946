"""A query, read against one pool: its weighted terms, whom it is about and what sort of question it is."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from heapq import nlargest
from math import log

import numpy as np

from memory.language import roles
from memory.language.clauses import sentences
from memory.language.dates import find_period
from memory.language.lexicon import any_of, fold, meanings, word_lists
from memory.language.terms import terms
from memory.recall.cues import QUERY_CUES, SLOTS_BY_CUE
from memory.recall.pool import Pool
from memory.recall.request import Search
from memory.recall.tables import Floats, Mask, Rows
from memory.recall.weights import WEIGHTS

MAX_TERMS = 128
"""Of a longer query, the most telling terms are kept."""
_QUOTED = re.compile(r'“[^”“]*”|"[^"]*"|「[^」「]*」')
_ROLE_LISTS = word_lists(roles.__file__)
_ANY_ROLE = re.compile(any_of(meanings(_ROLE_LISTS["roles"] | _ROLE_LISTS["qualified"])))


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
    total: float
    """The weight of all its terms; never 0."""
    names: set[str]
    """The terms that name a speaker. They are not keywords: a turn that holds a name is mostly said to its bearer."""
    speakers: list[int]
    subjects: Mask
    """By memory row: whether it is about the person asked after."""
    slot_shares: Floats
    """By memory row: the share of the query's words that are keys of its slot."""
    period: tuple[datetime, datetime] | None
    cues: dict[str, bool]

    @property
    def related_slots(self) -> set[str]:
        return {slot for cue, slots in SLOTS_BY_CUE.items() if self.cues[cue] for slot in slots}


def read_query(search: Search, pool: Pool) -> Query:
    emphasis = dict.fromkeys(terms(search.text), WEIGHTS.aside) | dict.fromkeys(terms(question_of(search.text)), 1.0)
    present = np.bincount(pool.column("speaker"), minlength=len(pool.index.speakers))
    named = {code: _name_in(name, emphasis) for name, code in pool.index.speakers.items() if present[code]}
    names = set[str]().union(*named.values())
    subjects = _subjects(search.text, emphasis, pool, is_named=bool(names))
    emphasis = {term: weight for term, weight in emphasis.items() if term not in names}

    keyed: dict[str, list[Rows]] = defaultdict(list)
    slot_shares = np.zeros(len(subjects))
    for name, slot in search.slots.items():
        if asked := {term for key in _key_terms(name, *slot.keys) if key <= emphasis.keys() for term in key}:
            facts = subjects & pool.in_slots([name])
            slot_shares[facts] = sum(emphasis[term] for term in asked) / sum(emphasis.values())
            for term in asked:
                keyed[term].append(pool.places_of(facts))

    found = []
    for term, weight in emphasis.items():
        places = pool.holding(term, *keyed[term])
        found.append(Term(term, places, weight, weight * rarity(len(places), pool.size) ** WEIGHTS.rarity_power))
    kept = nlargest(MAX_TERMS, found, key=lambda term: (len(term.places) > 0, term.weight))
    return Query(
        terms=kept,
        total=sum(term.weight for term in kept) or 1.0,
        names=names,
        speakers=[code for code, name in named.items() if name],
        subjects=subjects,
        slot_shares=slot_shares,
        period=find_period(search.text, search.as_of or search.now, search.zone),
        cues=QUERY_CUES.found(search.text),
    )


def question_of(text: str) -> str:
    """The sentence that does the asking: the last with a question mark, else the last, and whatever follows it."""
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    mark = max(unquoted.rfind("?"), unquoted.rfind("？"))
    return text[max((start for start, _ in sentences(unquoted) if mark < 0 or start <= mark), default=0) :]


def rarity(holders: int, size: int) -> float:
    """BM25's inverse document frequency, scaled so that a term held once counts 1 however small the pool."""
    return log((size + 1) / (max(holders, 1) + 0.5)) / log((size + 1) / 1.5)


def _name_in(person: str, query_terms: Collection[str]) -> set[str]:
    """A given name or a surname is enough; one character of a Chinese name is not."""
    name = set(terms(person)) if person != "user" else set()
    shared = {term for term in name if term in query_terms}
    return shared if shared == name or any(len(term) > 1 and not term.isdigit() for term in shared) else set()


def _subjects(text: str, query_terms: Collection[str], pool: Pool, is_named: bool) -> Mask:
    """Those whom the query names or gives a role; if nobody, the user and the speakers."""
    role_words = set(_ANY_ROLE.findall(fold(text)))
    asked = {
        subject
        for subject in {label.subject for label in pool.index.labels}
        if _name_in(subject, query_terms) or (role_words and role_words.intersection(roles.role_words(subject)))
    }
    facts = pool.readable & pool.labelled(lambda label: label.slot is not None and label.subject in asked)
    if facts.any() or is_named or role_words:
        return facts
    return pool.readable & pool.labelled(lambda label: label.slot is not None and label.is_speaker)


@lru_cache(maxsize=4096)
def _key_terms(*keys: str) -> list[frozenset[str]]:
    return [frozenset(terms(key)) for key in keys]
