"""The signs that a statement answers a query, each an array by place, and the traits that set their weights."""

import re
from dataclasses import dataclass
from math import sqrt

import numpy as np

from memory.language.terms import terms
from memory.recall.meaning import nearness
from memory.recall.pool import Pool
from memory.recall.query import Query, rarity
from memory.recall.request import Search
from memory.recall.tables import Floats, best_first
from memory.recall.weights import WEIGHTS

_DAY_S = 86_400
_DECAY_AFTER_S = _DECAY_HALF_LIFE_S = 183 * _DAY_S
_TOLD_WITHIN_S, _FORETOLD_WITHIN_S = 7 * _DAY_S, 2 * _DAY_S
_AROUND = np.array([1, 2, -1, -2])
_SHORTEST_CODE = 5
_SEEDS = 3
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]+|\b[A-Z][\w-]+(?= (?:is|was) (?:my|our)\b)")
_NAME_WEIGHT = 5
"""As many terms as a Chinese name of three characters has."""
_SEED_CHARS, _SEED_TERMS = 1000, 48


@dataclass(frozen=True)
class Signals:
    values: dict[str, Floats]
    traits: dict[str, float]

    def total(self) -> Floats:
        return np.sum([WEIGHTS.of(name, self.traits) * values for name, values in self.values.items()], axis=0)

    def explain(self, place: int) -> dict[str, float]:
        added = {name: WEIGHTS.of(name, self.traits) * float(values[place]) for name, values in self.values.items()}
        return {name: share for name, share in added.items() if share}


def signals(pool: Pool, query: Query, search: Search) -> Signals:
    keywords = _keywords(pool, query)
    vector = nearness(pool, query, search, keywords["keywords"])
    earlier = pool.shifted(vector, -1)
    values = {
        **keywords,
        "vector": vector,
        "nearby_vector": (earlier + pool.shifted(vector, -2)) / 2,
        "speaker": np.isin(pool.column("speaker"), query.speakers).astype(float),
        "period": _period(pool, query, search),
        **_facts(pool, query),
        "domain": _domain(pool, search),
        "decay": _decay(pool, search),
        "length": np.log(np.minimum(pool.lengths, 3) + 0.1),
        **{cue: pool.column(cue).astype(float) for cue in ("asks", "personal", "stance", "dated")},
    }
    traits = {
        "always": 1.0,
        "many": pool.many,
        "flow": float(np.clip(vector @ earlier / (pool.size + 10), 0, 0.5)),
        "advice": query.cues["advice"] * pool.many,
        "unmatched": 1 - min(float(values["keywords"].max()) / sqrt(query.total), 1),
        "when": float(query.cues["when"]),
    }
    return Signals(values | {"hop": _second_hop(pool, query, Signals(values, traits).total())}, traits)


def _keywords(pool: Pool, query: Query) -> dict[str, Floats]:
    """The weight of the query's terms in a statement, and of those that it lacks but the turns around it hold."""
    own, code, nearby, asked, closest = np.zeros((5, pool.size))
    sessions = np.zeros(pool.sessions[-1] + 1)
    for term in query.terms:
        if not len(term.places):
            continue
        own[term.places] += term.weight
        if len(term.text) >= _SHORTEST_CODE and not term.text.isalpha():
            code[term.places] = np.maximum(code[term.places], rarity(len(term.places), pool.size))
        around = (term.places + _AROUND[:, None]) % pool.size
        for places, steps in zip(around, _AROUND, strict=True):
            closest[places] = np.maximum(closest[places], pool.reach(steps)[term.places])
        closest[term.places] = 0
        nearby[around] += term.weight * closest[around]  # A place that is listed twice gains once.
        asked[around[0]] += term.weight * (closest[around[0]] > 0)
        closest[around] = 0
        holding = np.bincount(pool.sessions[term.places], minlength=len(sessions)) > 0
        sessions += holding * (term.emphasis * rarity(int(holding.sum()), len(sessions)))
    scale = sqrt(query.total)
    return {
        "keywords": own / (0.9 + 0.1 * pool.lengths) / scale,
        "code": code,
        "nearby_keywords": nearby / scale,
        "answer_keywords": asked * pool.answers / scale,
        "session": sessions[pool.sessions] / scale,
    }


def _period(pool: Pool, query: Query, search: Search) -> Floats:
    """1 if said in or about the time asked after. People also tell of things days later, and a little before."""
    if query.period is None:
        return np.zeros(pool.size)
    start, end = (time.timestamp() for time in query.period)
    said_at = pool.column("said_at")
    distance = np.maximum((said_at - end) / _TOLD_WITHIN_S, (start - said_at) / _FORETOLD_WITHIN_S)
    about_from, about_until = pool.column("about_from"), pool.column("about_until")
    overlap = np.minimum(about_until, end) - np.maximum(about_from, start)
    about = np.sqrt(np.maximum(overlap, 0) / np.maximum(about_until - about_from, 1))
    near = np.maximum(about, np.where(distance <= 0, 1, 0.6 * np.exp(-np.abs(distance))))
    # "Book me a table for tonight" does not ask what was said today.
    return near * (0.2 if query.cues["advice"] and end > search.now.timestamp() else 1)


def _facts(pool: Pool, query: Query) -> dict[str, Floats]:
    # "Dinner with my wife" is about her, and about the user no less.
    concerned = query.subjects | pool.labelled(lambda label: label.subject == "user")
    return {
        "slot": pool.highest(query.slot_shares),
        "subject": pool.highest(query.subjects & pool.labelled(lambda label: not label.is_speaker)),
        "related_slot": pool.highest(concerned & pool.in_slots(query.related_slots) & pool.current),
    }


def _domain(pool: Pool, search: Search) -> Floats:
    """Only ever a bonus, so that a wrong guess at the query's domain hides nothing."""
    likely = search.encoding.domains if search.encoding else {}
    chances = [0.0 if domain == "general" else likely.get(domain, 0.0) for domain in pool.index.domains]
    return np.array(chances)[pool.column("domain")]


def _decay(pool: Pool, search: Search) -> Floats:
    """0 for six months after a statement's last use, then nearing 1."""
    idle = search.now.timestamp() - pool.highest(pool.index.memories.values["used_at"])
    return 1 - 0.5 ** (np.maximum(idle - _DECAY_AFTER_S, 0) / _DECAY_HALF_LIFE_S)


def _second_hop(pool: Pool, query: Query, scores: Floats) -> Floats:
    """The rare terms, mostly names, that a statement shares with the best so far and that the query lacks."""
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    known = query.names | {term.text for term in query.terms}
    seeds = best_first(scores.round(3), pool.order, _SEEDS)
    hop = np.zeros(pool.size)
    for seed in seeds:
        shared, total = np.zeros(pool.size), 1.0
        text = pool.statement(seed).text[:_SEED_CHARS]
        names = terms(" ".join(_NAME.findall(text)))
        new = [term for term in dict.fromkeys(names + terms(text)) if term not in known]
        for term in new[:_SEED_TERMS]:
            places = pool.holding(term)
            weight = rarity(len(places), pool.size) ** 2 * (_NAME_WEIGHT if term in names else 1)
            shared[places] += weight
            total += weight
        shared[seed] = 0
        hop += chances[seed] * shared / sqrt(total)
    hop[seeds[0]] = hop.max()  # What the best leads to must not overtake it.
    return hop
