"""Array types and helpers that the solver's parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

UNPLACED = -1


def one_hot(labels: Indices, width: int) -> sparse.csr_array:
    """A row for each label, with a 1 in that label's column; an unplaced word's row is empty."""
    placed = labels != UNPLACED
    starts = np.concatenate([[0], np.cumsum(placed)])
    parts = np.ones(starts[-1]), labels[placed].astype(np.int32), starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(labels), width))


def cell_rows(matrix: sparse.csr_array) -> Indices:
    """The row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_dots(first: sparse.csr_array, second: sparse.csr_array) -> Floats:
    """The dot product of each row of `first` with the same row of `second`."""
    return np.asarray(first.multiply(second).sum(axis=1))
