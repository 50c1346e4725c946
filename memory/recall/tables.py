"""Append-only tables that numpy can scan."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mnemoray.wire.inference import Vectors

Floats = NDArray[np.floating]
Rows = NDArray[np.integer]
Mask = NDArray[np.bool_]
K = TypeVar("K", bound=Hashable)


def matrix(vectors: Vectors) -> Floats:
    return np.frombuffer(vectors.data, np.float16).reshape(-1, vectors.dim)


def best_first(scores: Floats, arrival: Rows, count: int) -> Rows:
    """The offsets of the highest scores. Of equal ones, the later arrival comes first."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    best = np.flatnonzero(scores >= least)
    return best[np.lexsort((-arrival[best], -scores[best]))][:count]


class Column:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, dtype: DTypeLike, width: tuple[int, ...] = ()) -> None:
        self._room = np.zeros((0, *width), dtype)
        self.values = self._room

    def extend(self, values: np.ndarray | list) -> None:
        start, end = len(self.values), len(self.values) + len(values)
        if end > len(self._room):
            self._room = np.zeros((end + end // 4 + 16, *self._room.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = values
        self.values = self._room[:end]


class Codes(dict[K, int], Generic[K]):
    """Numbers its keys from 0 as they are first asked for."""

    def __missing__(self, key: K) -> int:
        code = self[key] = len(self)
        return code


class Postings:
    """The rows that hold each term."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    def add(self, row: int, terms: Iterable[str]) -> None:
        for term in terms:
            self._rows[term].append(row)

    def rows(self, term: str) -> Rows:
        return np.array(self._rows.get(term, ()), np.intp)


class VectorTable:
    """The vectors of one encoder. A row may own several, one for each chunk of its text."""

    def __init__(self, dim: int) -> None:
        self.vectors = Column(np.float32, (dim,))  # numpy scans float16 many times more slowly
        self.owners = Column(np.intp)

    def extend(self, owned: list[tuple[int, Vectors]]) -> None:
        dim = owned[0][1].dim
        self.vectors.extend(matrix(Vectors(b"".join(vectors.data for _, vectors in owned), dim)))
        self.owners.extend(np.repeat([row for row, _ in owned], [len(v.data) // (2 * dim) for _, v in owned]))

    def products(self, query: Floats, size: int, only: Mask | None = None) -> Floats:
        """For each of `size` rows, its best chunk's dot product with `query`; NaN for one not here or not asked for."""
        chunks = slice(None) if only is None else np.flatnonzero(only[self.owners.values])
        best = np.full(size, -np.inf, np.float32)
        np.maximum.at(best, self.owners.values[chunks], self.vectors.values[chunks] @ query.astype(np.float32))
        return np.where(best > -np.inf, best, np.nan)
