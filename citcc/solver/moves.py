"""Lowering the objective by moving one side's words between clusters."""

import numpy as np

from citcc.solver.arrays import Floats, Indices, one_hot
from citcc.solver.side import View

# Gains below this share of a word's mass are rounding, or too slight to be worth a move.
_SLIGHT = 1e-7


def improve(view: View, labels: Indices, tol: float) -> tuple[Indices, float]:
    """One step of iterated conditional modes: new labels, and the fall in the objective.

    Every word's best move is priced exactly. Moves between different clusters do not affect one
    another, so a set of them gains the sum of their prices. A larger set is made in its place if
    it proves to gain more. A step that gains no more than `tol` a block is not made.
    """
    movers, targets, gains = _best_moves(view, labels)
    if not len(movers):
        return labels, 0.0
    safe = _independent(labels[movers], targets, view.n_clusters)
    best, gain = _moved(labels, movers[safe], targets[safe]), float(gains[safe].sum())
    size, before = len(movers), view.cost(labels)
    while size > len(safe):
        trial = _moved(labels, movers[:size], targets[:size])
        # Going back is safe: whoever came to a block's old cluster was checked against it.
        trial = np.where(view.side.hard.clashing(trial, view.n_clusters), labels, trial)
        if (fall := before - view.cost(trial)) > gain:
            best, gain = trial, fall
            break
        size //= 3
    return (best, gain) if gain > tol * len(labels) else (labels, 0.0)


def _best_moves(view: View, labels: Indices) -> tuple[Indices, Indices, Floats]:
    """The blocks that would gain by moving, where to and how much, the greatest gain first."""
    blocks, costs = np.arange(len(labels)), view.move_costs(labels)
    staying = costs[blocks, labels]
    np.putmask(costs, view.side.hard.barred(one_hot(labels, view.n_clusters)), np.inf)
    # Nearly every block would like an empty cluster to itself; those that gain most get one.
    empty = np.flatnonzero(np.bincount(labels, minlength=view.n_clusters) == 0)
    if len(empty):
        alone = costs[:, empty[0]].copy()
        founders = np.argsort(alone - staying, kind="stable")[: len(empty)]
        costs[:, empty] = np.inf
        costs[founders, empty[: len(founders)]] = alone[founders]
    targets = costs.argmin(axis=1)
    gains = staying - costs[blocks, targets]
    movers = np.flatnonzero(gains > _SLIGHT * view.side.mass + 1e-13)
    movers = movers[np.argsort(-gains[movers], kind="stable")]
    return movers, targets[movers], gains[movers]


def _independent(sources: Indices, targets: Indices, n_clusters: int) -> list[int]:
    """The earliest moves of which no two touch the same cluster."""
    free, chosen = [True] * n_clusters, []
    for move, (source, target) in enumerate(zip(sources.tolist(), targets.tolist(), strict=True)):
        if free[source] and free[target]:
            free[source] = free[target] = False
            chosen.append(move)
    return chosen


def _moved(labels: Indices, movers: Indices, targets: Indices) -> Indices:
    moved = labels.copy()
    moved[movers] = targets
    return moved
