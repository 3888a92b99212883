"""Tri-factor semi-NMF, with and without links: the paper's STriNMF and CSTriNMF.

It lowers ‖R - G₀ S G₁ᵀ‖² + Σ tr(Gᵀ Θ G) over G₀, G₁ ≥ 0 and any S. R is the square root of
p(x, y), and Θ is the must-links' Laplacian plus the cannot-links' adjacency matrix, both
normalised. A word's cluster is the greatest entry in its row of G.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from citcc.solver import Link
from citcc.solver.arrays import Floats, Indices, one_hot, row_dots
from citcc.solver.links import LinkTable, separates

_LINK_WEIGHT = 0.1
# No entry of a factor may be 0, since multiplying could never change it.
_FIRST_FLOOR, _FLOOR = 0.02, 1e-12
# Single precision is ample here, and twice as fast.
_REAL = np.float32
_TOL, _MAX_ITER = 3e-4, 5_000


def tri_nmf(
    counts: sparse.csr_array, starts: Sequence[Indices], links: Sequence[Sequence[Link]] = ((), ())
) -> list[Indices]:
    """Row and column labels, from first labels and links for each of the two."""
    r = (counts / counts.sum()).sqrt().astype(_REAL)
    rows, columns = _Factor(r, starts[0], links[0]), _Factor(r.T.tocsr(), starts[1], links[1])
    last = np.inf
    for _ in range(_MAX_ITER):
        objective = rows.update(columns) + columns.update(rows)
        if abs(last - objective) < _TOL * max(objective, _TOL):
            break
        last = objective
    return [rows.g.argmax(axis=1), columns.g.argmax(axis=1)]


class _Factor:
    """One side's G. Its columns are kept at unit length, or shrinking it would evade the links."""

    def __init__(self, r: sparse.csr_array, labels: Indices, links: Sequence[Link]) -> None:
        self._r = r
        self._must, self._cannot = (_Partners(links, len(labels), apart) for apart in (False, True))
        members = one_hot(labels, labels.max() + 1).toarray()
        lengths = np.sqrt(row_dots(r, r))[:, None]
        self._set(((members[:, members.any(axis=0)] + _FIRST_FLOOR) * lengths).astype(_REAL))

    def _set(self, g: Floats) -> None:
        self.g = np.maximum(g / np.linalg.norm(g, axis=0), _FLOOR)
        self.gram = self.g.T @ self.g
        self.inverse = np.linalg.inv(self.gram + 1e-4 * np.eye(len(self.gram), dtype=_REAL))

    def update(self, other: "_Factor") -> float:
        """Solve for S and step G by multiplying; return this side's part of the objective."""
        g, seen = self.g, self._r @ other.g
        s = self.inverse @ (g.T @ seen) @ other.inverse
        wanted, overlap = seen @ s.T, s @ other.gram @ s.T
        objective = (1 - (wanted * g).sum()) / 2
        up = np.maximum(wanted, 0) + g @ np.maximum(-overlap, 0)
        down = np.maximum(-wanted, 0) + g @ np.maximum(overlap, 0) + _FLOOR
        if self._must.linked.any() or self._cannot.linked.any():
            weight = _LINK_WEIGHT / g.shape[1]
            pull = weight * self._must.times(g)
            push = weight * (self._must.linked * g + self._cannot.times(g))
            objective += ((push - pull) * g).sum()
            up += pull
            down += push
        self._set(g * np.sqrt(up / down) + _FLOOR)
        return float(objective)


class _Partners:
    """The normalised adjacency matrix of one kind of link, never written out."""

    def __init__(self, links: Sequence[Link], n_words: int, apart: bool) -> None:
        table = LinkTable([link for link in links if separates(link) == apart], n_words)
        self._apart = apart
        self._members, self._classes = table.members.astype(_REAL), table.classes.astype(_REAL)
        degree = self._sum(np.ones((n_words, 1), _REAL))
        self.linked = degree > 0
        self._scale = 1 / np.sqrt(np.maximum(degree, 1))

    def _sum(self, g: Floats) -> Floats:
        sums = self._members.T @ g
        if self._apart:
            others = self._members @ (self._classes @ (self._classes.T @ sums) - sums)
        else:
            others = self._members @ sums - self._members.sum(axis=1)[:, None] * g
        return np.maximum(others, 0)

    def times(self, g: Floats) -> Floats:
        return self._scale * self._sum(self._scale * g)
