"""Ranks one user's memories for a query."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from memory.recall.index import Index
from memory.recall.pool import Pool
from memory.recall.query import read_query
from memory.recall.request import Hit, Search
from memory.recall.tables import matrix
from memory.snapshot import Snapshot

__all__ = ["RERANK_DEPTH", "Hit", "Search", "blend", "search"]

RERANK_DEPTH = 30


def search(snapshot: Snapshot, search: Search) -> list[Hit]:
    """The best memories, at most one for each statement. Hold the snapshot's lock."""
    pool = Pool(index := snapshot.view(Index), search)
    if not pool.size:
        return []
    scores = np.zeros(pool.size)
    for term in read_query(search.text, pool).terms:
        scores[term.places] += term.weight
    if search.encoding and (table := index.vectors.get((None, search.encoding.vectors.dim))):
        scores += 3 * np.nan_to_num(table.cosines(matrix(search.encoding.vectors)[0], len(pool.places))[pool.rows])
    rows = np.flatnonzero(pool.wanted)
    hits: dict[int, Hit] = {}
    for row in rows[np.argsort(-scores[pool.memory_places[rows]], kind="stable")]:
        if len(hits) < search.limit and (record := index.records[row]):
            hits.setdefault(pool.memory_places[row], Hit(record, float(scores[pool.memory_places[row]])))
    return list(hits.values())


def blend(hits: Sequence[Hit], logits: Sequence[float]) -> list[Hit]:
    """Reorders the first hits, one for each of the cross-encoder's logits; the others follow as they were."""
    mixed = [replace(hit, score=hit.score + 0.3 * logit) for hit, logit in zip(hits, logits, strict=False)]
    return [*sorted(mixed, key=lambda hit: -hit.score), *hits[len(mixed) :]]
