"""First labels: seeded afresh, or carried over from an earlier fit. Both keep the hard links."""

import numpy as np

from citcc.solver.arrays import UNPLACED, Floats, Indices, one_hot
from citcc.solver.information import joining_costs, merging_costs, x_log_x
from citcc.solver.side import Side, View

_SPARE_SEEDS = 16


def resume(side: Side, labels: Indices, other_labels: Indices) -> Indices:
    """Keep what the hard links allow of `labels`, and put each other block where it costs least."""
    labels, homes = side.hard.repair(labels, side.mass, side.n_clusters)
    unplaced = np.flatnonzero(labels == UNPLACED)
    if len(unplaced):
        labels = _place(View(side, other_labels), labels, unplaced, homes)
    return np.where(labels == UNPLACED, homes, labels)


def seed(side: Side, other_labels: Indices, random: np.random.RandomState) -> Indices:
    """Grow more clusters than are wanted around random telling words, then merge the closest.

    Merging does what moving single words cannot: it joins two halves of a linked group, and frees
    a cluster that two seeds have spent on one topic.
    """
    n_seeds = min(side.n_clusters * 3 // 2 + _SPARE_SEEDS, len(side.mass))
    view = View(side, other_labels, n_seeds)
    order = np.argsort(-_information(view) / random.exponential(size=len(side.mass)), kind="stable")
    labels = np.full(len(order), UNPLACED)
    labels[order[:n_seeds]] = np.arange(n_seeds)
    # In waves, so that the telling words shape the clusters and draw their linked words after them.
    for wave in np.split(order, [n_seeds, 3 * n_seeds, 9 * n_seeds])[1:]:
        if len(wave):
            labels = _place(view, labels, wave)
    return resume(side, _merge(view, labels), other_labels)


def _information(view: View) -> Floats:
    """What each block loses by joining the whole: about p(x) · KL(p(Y|x) ‖ p(Y))."""
    words = view.words
    cells = words.copy()
    cells.data = x_log_x(words.data)
    own = x_log_x(words.sum(axis=1)) - cells.sum(axis=1)
    return joining_costs(words, words.sum(axis=0)[None])[:, 0] - own


def _place(view: View, labels: Indices, blocks: Indices, homes: Indices | None = None) -> Indices:
    """Put `blocks` in the cheapest clusters in use; any that hard links shut out stay out."""
    members, costs = one_hot(labels, view.n_clusters), view.placing_costs(labels, blocks)
    np.putmask(
        costs, view.side.hard.barred(members, homes)[blocks] | (members.sum(axis=0) == 0), np.inf
    )
    placed = labels.copy()
    placed[blocks] = np.where(np.isfinite(costs.min(axis=1)), costs.argmin(axis=1), UNPLACED)
    return np.where(view.side.hard.clashing(placed, view.n_clusters), labels, placed)


def _merge(view: View, labels: Indices) -> Indices:
    """Merge the cheapest two clusters until the side's number is left."""
    side, clusters, members = view.side, view.clusters(labels), one_hot(labels, view.n_clusters)
    links = side.penalties.merging_costs(members) * side.total
    links[members.T @ side.hard.barred(members) > 0] = np.inf
    np.fill_diagonal(links, np.inf)
    costs = links + np.array([merging_costs(cluster, clusters) for cluster in clusters])
    merged_into = np.arange(view.n_clusters)
    for _ in range(view.n_clusters - side.n_clusters):
        kept, gone = divmod(int(costs.argmin()), view.n_clusters)
        if np.isinf(costs[kept, gone]):
            break
        merged_into[merged_into == gone] = kept
        clusters[kept] += clusters[gone]
        links[kept] = links[:, kept] = links[kept] + links[gone]
        links[gone] = links[:, gone] = costs[gone] = costs[:, gone] = np.inf
        costs[kept] = costs[:, kept] = links[kept] + merging_costs(clusters[kept], clusters)
    # If hard links stopped the merging early, the lightest clusters are given up.
    mass = np.bincount(merged_into, members.T @ side.mass, view.n_clusters)
    rank = np.argsort(np.argsort(-mass, kind="stable"))[merged_into]
    return np.where((labels != UNPLACED) & (rank[labels] < side.n_clusters), rank[labels], UNPLACED)
