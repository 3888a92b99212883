"""Equations 1 to 3: the mutual information that clustering loses, in bits."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from citcc.solver.arrays import Floats, Indices, cell_rows

_TINY = np.finfo(float).tiny
_CELLS_AT_ONCE = 1 << 21


def x_log_x(values: Floats) -> Floats:
    result = np.maximum(values, _TINY)
    np.log2(result, out=result)
    result *= values
    return result


def mutual_information(counts: sparse.csr_array) -> float:
    """I(X;Y) of a table of counts."""
    p = counts / counts.sum()
    return float(x_log_x(p.data).sum() - sum(x_log_x(p.sum(axis=axis)).sum() for axis in (0, 1)))


def spread(clusters: Floats) -> Floats:
    """Each cluster's count times the entropy of its row of counts.

    With the other side's clusters fixed, equation 3 is the sum of these over the total count,
    plus a constant. So the exact cost of any move is a difference of spreads.
    """
    return x_log_x(clusters.sum(axis=-1)) - x_log_x(clusters).sum(axis=-1)


def joining_costs(words: sparse.csr_array, clusters: Floats) -> Floats:
    """Words by clusters: how far each cluster's spread rises if it takes in each word."""
    columns = np.ascontiguousarray(clusters.T)
    before, sizes = x_log_x(columns), clusters.sum(axis=1)
    costs = np.empty((words.shape[0], len(clusters)))
    cuts = np.flatnonzero(np.diff(words.indptr[:-1] // max(_CELLS_AT_ONCE // len(clusters), 1))) + 1
    for start, end in pairwise([0, *cuts, len(costs)]):
        part = words[start:end] if len(cuts) else words
        # Counts repeat (most are 1 or 2), so take logarithms once for each distinct cell.
        values, value = np.unique(part.data, return_inverse=True)
        cells, cell = np.unique(value * len(columns) + part.indices, return_inverse=True)
        column = cells % len(columns)
        rise = x_log_x(columns[column] + values[cells // len(columns), None]) - before[column]
        uses = sparse.csr_array((np.ones(len(cell)), cell, part.indptr), (end - start, len(cells)))
        totals, total = np.unique(part.sum(axis=1), return_inverse=True)
        growth = x_log_x(sizes + totals[:, None]) - x_log_x(sizes)
        np.subtract(growth[total], uses @ rise, out=costs[start:end])
    return costs


def staying_costs(words: sparse.csr_array, clusters: Floats, labels: Indices) -> Floats:
    """How far the spread of each word's own cluster falls if the word leaves."""
    rows = cell_rows(words)
    cells, sizes = clusters[labels[rows], words.indices], clusters.sum(axis=1)[labels]
    fall = np.bincount(rows, x_log_x(cells) - x_log_x(cells - words.data), len(labels))
    return x_log_x(sizes) - x_log_x(sizes - words.sum(axis=1)) - fall


def merging_costs(cluster: Floats, clusters: Floats) -> Floats:
    """How far the sum of spreads rises if `cluster` merges with each of `clusters`."""
    held = np.flatnonzero(cluster)
    own, others = cluster[held], clusters[:, held]
    size, sizes = own.sum(keepdims=True), clusters.sum(axis=1)
    cells = (x_log_x(others + own) - x_log_x(others)).sum(axis=1) - x_log_x(own).sum()
    return x_log_x(sizes + size) - x_log_x(sizes) - x_log_x(size) - cells
