"""Grouping the rows of Arrow batches, with NumPy arrays of row numbers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def codes(values: pa.Array) -> np.ndarray:
    """A small integer for each distinct value, null too, in order of first appearance."""
    return pc.dictionary_encode(values, "encode").indices.to_numpy().astype(np.int64)


def groups(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group by these small integers, and each group's first row."""
    combined = keys[0].astype(np.int64)
    for key in keys[1:]:
        combined = combined * (int(key.max(initial=0)) + 1) + key
    group = codes(pa.array(combined))
    return group, np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def places(group: np.ndarray) -> np.ndarray:
    """How many earlier rows share each row's group, a small integer."""
    order = np.argsort(group, kind="stable")
    sizes = np.bincount(group - group.min(initial=0))
    place = np.empty_like(order)
    place[order] = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return place


def sums(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sum of each group's rows of the matrix `values`."""
    return np.column_stack([np.bincount(group, column) for column in values.T]).astype(np.int64)


def joined(batches: Sequence[pa.RecordBatch]) -> pa.RecordBatch:
    """One batch of batches that hold a row or more."""
    return pa.Table.from_batches(batches).combine_chunks().to_batches()[0]
