"""One start: first labels for both sides, then steps on each in turn until neither gains."""

from dataclasses import dataclass

import numpy as np

from citcc.solver.arrays import Indices, one_hot
from citcc.solver.information import mutual_information
from citcc.solver.moves import improve
from citcc.solver.seeding import resume, seed
from citcc.solver.side import Side, View


@dataclass(frozen=True)
class Solution:
    labels: list[Indices]  # of the row words, then the column words
    history: list[float]
    n_iter: int
    converged: bool


def first_labels(
    sides: list[Side], earlier: list[Indices | None], random: np.random.RandomState
) -> list[Indices]:
    """Block labels for both sides, from earlier word labels where a side has some."""
    # A side that has no labels yet shows the other each of its words as a cluster.
    known = [
        np.arange(len(side.word_mass)) if labels is None else labels
        for side, labels in zip(sides, earlier, strict=True)
    ]
    found = {}
    for i in sorted((0, 1), key=lambda i: (earlier[i] is None, -len(known[i]))):
        if earlier[i] is None:
            found[i] = seed(sides[i], known[1 - i], random)
        else:
            found[i] = resume(sides[i], sides[i].block_labels(known[i]), known[1 - i])
        known[i] = sides[i].word_labels(found[i])
    return [found[0], found[1]]


def objective(sides: list[Side], labels: list[Indices], information: float) -> float:
    """Equation 3 plus both sides' penalties. `information` is I(X;Y)."""
    rows, columns = (one_hot(x, side.n_clusters) for side, x in zip(sides, labels, strict=True))
    clustered = rows.T @ sides[0].counts @ (sides[1].hard.blocks @ columns)
    penalties = sides[0].penalties.total(rows) + sides[1].penalties.total(columns)
    return max(information - mutual_information(clustered) + penalties, 0.0)


def descend(
    sides: list[Side], labels: list[Indices], information: float, max_iter: int, tol: float
) -> Solution:
    labels, history = list(labels), [objective(sides, labels, information)]
    n_iter, converged = 0, False
    while n_iter < max_iter and not converged:
        n_iter, converged = n_iter + 1, True
        for i in (0, 1):
            view = View(sides[i], sides[1 - i].word_labels(labels[1 - i]))
            labels[i], gain = improve(view, labels[i], tol)
            if gain:
                history.append(max(history[-1] - gain, 0.0))
                converged = False
    words = [side.word_labels(x) for side, x in zip(sides, labels, strict=True)]
    return Solution(words, history, n_iter, converged)
