"""How near each statement's vectors are to the query's."""

import numpy as np

from memory.recall.pool import Pool
from memory.recall.query import Query
from memory.recall.tables import Floats, Rows, VectorTable, matrix
from memory.recall.weights import WEIGHTS
from mnemoray.wire.inference import Encoding, Vectors

_SAMPLE = 256
# A handful of cosines says little of their spread, so it starts from a usual one.
_USUAL_SPREAD, _USUAL_COUNT = 0.1, 5


def nearness(pool: Pool, query: Query, encoding: Encoding | None) -> Floats:
    """By place, in standard deviations from the pool's mean; 0 where either side has no vector."""
    if encoding is None:
        return np.zeros(pool.size)
    cosines = _cosines(pool, query, None, encoding.vectors)
    near = _standardised(cosines)
    for domain, vectors in encoding.by_domain.items():
        # Two encoders' cosines do not compare. The domain's own reorders its statements around their shared mean.
        own = _cosines(pool, query, domain, vectors)
        if (held := ~np.isnan(own)).any():
            near[held] = (near[held] + near[held].mean() + _standardised(own)[held]) / 2
    return near


def _cosines(pool: Pool, query: Query, domain: str | None, vectors: Vectors) -> Floats:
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
    return table.products(aim, len(pool.places))[pool.rows]


def _centre(pool: Pool, table: VectorTable, places: Rows) -> Floats | None:
    """The mean vector of an even sample of these places."""
    chosen = np.zeros(len(pool.places), bool)
    chosen[pool.rows[places]] = True
    rows = np.flatnonzero(chosen[table.owners.values])
    return table.vectors.values[rows[:: len(rows) // _SAMPLE + 1]].mean(axis=0) if len(rows) else None


def _standardised(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros(len(values))
    variance = (known.var() * len(known) + _USUAL_SPREAD**2 * _USUAL_COUNT) / (len(known) + _USUAL_COUNT)
    return np.nan_to_num((values.astype(float) - known.mean()) / np.sqrt(variance))


def _unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
