"""How near each statement's vectors are to the query's."""

import numpy as np

from memory.recall.pool import Pool
from memory.recall.query import Query
from memory.recall.request import Search
from memory.recall.tables import Floats, Mask, Rows, VectorTable, best_first, matrix
from memory.recall.weights import WEIGHTS
from mnemoray.wire.inference import Vectors

_SAMPLE = 256
# A handful of cosines says little of their spread, so it starts from a usual one.
_USUAL_SPREAD, _USUAL_COUNT = 0.1, 5


def nearness(pool: Pool, query: Query, search: Search, keywords: Floats) -> Floats:
    """By place, in standard deviations from the pool's mean; 0 where either side has no vector."""
    if (encoding := search.encoding) is None:
        return np.zeros(pool.size)
    if search.shortlist is None:
        near = _standardised(_cosines(pool, query, None, encoding.vectors))
    else:
        # The shortlist is no fair sample of the pool, so another is compared with it to give the mean and spread.
        sample = np.arange(0, pool.size, pool.size // _SAMPLE + 1)
        compared = pool.rows_at(np.concatenate([sample, best_first(keywords, pool.order, _SAMPLE)]))
        compared[[row for id_ in search.shortlist if (row := pool.index.statement_rows.get(id_)) is not None]] = True
        near = _standardised(_cosines(pool, query, None, encoding.vectors, compared), sample)
    for domain, vectors in encoding.by_domain.items():
        # Two encoders' cosines do not compare. The domain's own reorders its statements around their shared mean.
        own = _cosines(pool, query, domain, vectors)
        if (held := ~np.isnan(own)).any():
            near[held] = (near[held] + near[held].mean() + _standardised(own)[held]) / 2
    return near


def _cosines(pool: Pool, query: Query, domain: str | None, vectors: Vectors, only: Mask | None = None) -> Floats:
    table = pool.index.vectors.get((domain, vectors.dim))
    if table is None:
        return np.full(pool.size, np.nan)
    chunks = matrix(vectors).astype(np.float32)
    aim = _unit(chunks.mean(axis=0) + chunks[-1])
    centre = _centre(pool, table, np.arange(pool.size))
    if centre is None:
        return np.full(pool.size, np.nan)
    for name in sorted(query.names):
        # A speaker's name in the query would draw every greeting of them.
        if (greetings := _centre(pool, table, pool.holding(name))) is not None:
            direction = _unit(greetings - centre)
            aim = aim - pool.many * (aim @ direction) * direction
    # Bland statements lie near the centre, and so near every query.
    aim = _unit(aim) - WEIGHTS.centring * pool.many * centre
    return table.products(aim, len(pool.places), only)[pool.rows]


def _centre(pool: Pool, table: VectorTable, places: Rows) -> Floats | None:
    """The mean vector of an even sample of these places."""
    rows = np.flatnonzero(pool.rows_at(places)[table.owners.values])
    return table.vectors.values[rows[:: len(rows) // _SAMPLE + 1]].mean(axis=0) if len(rows) else None


def _standardised(values: Floats, sample: Rows | slice = slice(None)) -> Floats:
    known = values[sample][~np.isnan(values[sample])]
    if not len(known):
        return np.zeros(len(values))
    variance = (known.var() * len(known) + _USUAL_SPREAD**2 * _USUAL_COUNT) / (len(known) + _USUAL_COUNT)
    return np.nan_to_num((values.astype(float) - known.mean()) / np.sqrt(variance))


def _unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
