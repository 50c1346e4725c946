"""Ranks one user's memories for a query."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from memory.recall.choice import Choice
from memory.recall.index import Index
from memory.recall.pool import Pool
from memory.recall.query import read_query
from memory.recall.request import Hit, Search
from memory.recall.signals import signals
from memory.recall.tables import best_first
from memory.recall.weights import WEIGHTS
from memory.snapshot import Snapshot

__all__ = ["RERANK_DEPTH", "Hit", "Search", "blend", "search"]

RERANK_DEPTH = 30
"""How many of the first hits are worth showing to the cross-encoder."""


def search(snapshot: Snapshot, search: Search) -> list[Hit]:
    """The best memories, at most one for each statement. Hold the snapshot's lock."""
    pool = Pool(snapshot.view(Index), search)
    wanted = np.flatnonzero(pool.highest(pool.wanted))
    if not len(wanted):
        return []
    query = read_query(search, pool)
    found = signals(pool, query, search)
    scores = found.total()
    choice = Choice(pool, query)

    def hit(place: int, row: int) -> Hit:
        return Hit(pool.record(row), float(scores[place]), found.explain(place) if search.explain else None)

    hits: dict[int, Hit] = {}
    # Twice the limit, since those that have ended fall back.
    for place in wanted[best_first(scores[wanted], pool.order[wanted], 2 * search.limit)]:
        if place in hits:
            continue
        row, has_ended = choice.memory_at(place)
        hits[place] = _plus(hit(place, row), "ended", WEIGHTS.ended * has_ended)
        if has_ended and (heir_row := choice.heir_of(row)) is not None:
            heir_place, ended = pool.memory_places[heir_row], hits[place]
            heir = hits.get(heir_place) or hit(heir_place, heir_row)
            hits[heir_place] = replace(heir, record=pool.record(heir_row), replaces=(*heir.replaces, ended.record.id))
    return _ranked(list(hits.values()))[: search.limit]


def blend(hits: Sequence[Hit], logits: Sequence[float]) -> list[Hit]:
    """Mixes in the cross-encoder's logits, which are for the first hits. Any others stay behind those."""
    lowest = min(logits, default=0.0)
    mixed = [_plus(hit, "rerank", WEIGHTS.rerank * (logit - lowest)) for hit, logit in zip(hits, logits, strict=False)]
    return _ranked([*mixed, *hits[len(mixed) :]])


def _ranked(hits: list[Hit]) -> list[Hit]:
    """Best first, after lifting each heir above what it ended."""
    scores = {hit.record.id: hit.score - WEIGHTS.ended for hit in hits}
    lifted = [
        _plus(hit, "replaces", max([0.0, *(scores[id_] - hit.score for id_ in hit.replaces if id_ in scores)]))
        for hit in hits
    ]
    return sorted(lifted, key=lambda hit: -hit.score)


def _plus(hit: Hit, signal: str, amount: float) -> Hit:
    if not amount:
        return hit
    explained = None if hit.signals is None else hit.signals | {signal: hit.signals.get(signal, 0.0) + amount}
    return replace(hit, score=hit.score + amount, signals=explained)
