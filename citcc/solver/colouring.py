"""Graph colouring, which is what keeping hard cannot-links in k clusters comes to."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from citcc.solver.arrays import UNPLACED, Floats, Indices

# The problem is NP-complete, so the search gives up after undoing this many choices.
_MAX_RETREATS = 20_000


class Uncolourable(Exception):
    def __init__(self, nodes: Indices, proved: bool) -> None:
        self.nodes, self.proved = nodes, proved


def colour(graph: sparse.csr_array, liking: Floats) -> Indices:
    """A colour for each node, unlike its neighbours'. `liking` is nodes by colours."""
    colours = liking.argmax(axis=1)
    _, part_of = connected_components(graph, directed=False)
    first, second = graph.nonzero()
    for part in np.unique(part_of[first[colours[first] == colours[second]]]):
        nodes = np.flatnonzero(part_of == part)
        colours[nodes] = _search(graph[nodes][:, nodes], liking[nodes], nodes)
    return colours


def _search(graph: sparse.csr_array, liking: Floats, nodes: Indices) -> Indices:
    """Backtracking, always at the node with the fewest colours left, then the keenest."""
    colours = np.full(len(nodes), UNPLACED)
    taken = np.zeros(liking.shape, dtype=int)
    n_taken, uses = np.zeros(len(nodes)), np.zeros(liking.shape[1], dtype=int)
    keenness = np.argsort(np.lexsort((np.diff(graph.indptr), liking.max(axis=1)))) / len(nodes)

    def paint(node: int, shade: int, change: int) -> None:
        neighbours = graph.indices[graph.indptr[node] : graph.indptr[node + 1]]
        n_taken[neighbours] -= taken[neighbours, shade] > 0
        taken[neighbours, shade] += change
        n_taken[neighbours] += taken[neighbours, shade] > 0
        uses[shade] += change
        colours[node] = shade if change > 0 else UNPLACED

    path: list[tuple[int, list[int]]] = []
    retreats = 0
    while len(path) < len(nodes):
        node = int(np.where(colours == UNPLACED, n_taken + keenness, -1).argmax())
        order = np.argsort(-liking[node], kind="stable")
        allowed = taken[node, order] == 0
        # Unused colours are interchangeable: if one fails, they all do.
        allowed[np.flatnonzero(uses[order] == 0)[1:]] = False
        options = order[allowed].tolist()
        while not options:
            retreats += 1
            if not path or retreats > _MAX_RETREATS:
                raise Uncolourable(nodes, proved=not path)
            node, options = path.pop()
            paint(node, int(colours[node]), -1)
        paint(node, options[0], 1)
        path.append((node, options[1:]))
    return colours
