"""Hard links: must-linked words become one block, and cannot-links bar blocks from clusters."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path

from citcc.solver.arrays import UNPLACED, Floats, Indices, Mask, cell_rows, one_hot
from citcc.solver.colouring import Uncolourable, colour
from citcc.solver.links import Link, LinkConflict, LinkTable, separates

_NAMES_SHOWN = 12


class HardLinks:
    """The hard links of one side. `setting` names its number of clusters in messages."""

    def __init__(self, links: Sequence[Link], names: Sequence[object], setting: str) -> None:
        self._names, self._setting = names, setting
        together = LinkTable([link for link in links if not separates(link)], len(names))
        apart = LinkTable([link for link in links if separates(link)], len(names))
        leaders = together.word[np.searchsorted(together.link, together.link)]
        joins = sparse.coo_array(
            (np.ones(len(leaders)), (leaders, together.word)), (len(names),) * 2
        )
        n_blocks, self.block_of = connected_components(joins.tocsr(), directed=False)
        self.blocks = one_hot(self.block_of, n_blocks)
        self._refuse_contradictions(apart, joins)
        self._apart = apart

        # Blocks in the same classes obey the same bars, so the bars are kept for each such kind.
        classes = (self.blocks.T @ apart.members).tocsr().sorted_indices().sign()
        listed = classes.indices.tolist()
        keys = [tuple(listed[start:end]) for start, end in pairwise(classes.indptr.tolist())]
        numbers: dict[tuple[int, ...], int] = {}
        self._kind = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self._example = np.unique(self._kind, return_index=True)[1]
        self._kinds = one_hot(self._kind, len(numbers)).T.tocsr()
        self._classes = classes[self._example]
        self._links = self._classes @ apart.classes

    def _refuse_contradictions(self, apart: LinkTable, joins: sparse.coo_array) -> None:
        order = np.lexsort((apart.class_, self.block_of[apart.word]))
        word, link, class_ = apart.word[order], apart.link[order], apart.class_[order]
        same = (np.diff(self.block_of[word]) == 0) & (np.diff(link) == 0) & (np.diff(class_) != 0)
        if not same.any():
            return
        first, last = word[same.argmax()], word[same.argmax() + 1]
        _, towards = shortest_path(
            joins.tocsr(), directed=False, indices=last, return_predecessors=True
        )
        chain = [first]
        while chain[-1] != last:
            chain.append(towards[chain[-1]])
        raise LinkConflict(
            f"hard links keep {self._names[first]} apart from {self._names[last]} "
            f"and also join them, through {self._listed(chain)}"
        )

    def _listed(self, words: Iterable[int]) -> str:
        names = [str(self._names[word]) for word in words]
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        return ", ".join(names[:_NAMES_SHOWN]) + more

    def _rivals(self, held: sparse.csr_array) -> sparse.csr_array:
        """From kinds by clusters, how much of each cluster must stay apart from each kind."""
        return self._links @ (self._links.T @ held) - self._classes @ (self._classes.T @ held)

    def barred(self, members: sparse.csr_array, homes: Indices | None = None) -> Mask:
        """Blocks by clusters: where a rival is, or has its home."""
        if not self._apart.links:
            return np.zeros(members.shape, dtype=bool)
        if homes is not None:
            members = members + one_hot(homes, members.shape[1])
        return np.asarray(self._rivals(self._kinds @ members).toarray() > 0)[self._kind]

    def clashing(self, labels: Indices, n_clusters: int) -> Mask:
        """The blocks that share a cluster with a rival."""
        return self.barred(one_hot(labels, n_clusters))[np.arange(len(labels)), labels]

    def repair(self, labels: Indices, mass: Floats, n_clusters: int) -> tuple[Indices, Indices]:
        """Unplace as little of `labels` as the links allow; also give each block a home.

        The homes are a labelling that keeps every link, and no label that is kept clashes with
        one. So an unplaced block always has somewhere to go.
        """
        held = (self._kinds.multiply(mass) @ one_hot(labels, n_clusters)).tocsr()
        identity = sparse.eye_array(held.shape[0], format="csr")
        rivals = self._rivals(identity).sign().tocsr()
        rivals.eliminate_zeros()
        try:
            homes = colour(rivals, (held - rivals @ held).toarray())
        except Uncolourable as error:
            raise self._too_few_clusters(error, n_clusters) from None
        barred = (rivals @ one_hot(homes, n_clusters)).toarray() > 0
        kinds = cell_rows(held)
        for cell in np.argsort(-held.data, kind="stable"):
            kind, cluster = kinds[cell], held.indices[cell]
            if not barred[kind, cluster]:
                barred[rivals.indices[rivals.indptr[kind] : rivals.indptr[kind + 1]], cluster] = (
                    True
                )
        return np.where(barred[self._kind, labels], UNPLACED, labels), homes[self._kind]

    def require_room(self, n_clusters: int) -> None:
        """Refuse a link with more classes than there are clusters."""
        sizes = np.bincount(self._apart.link_of_class, minlength=1)
        if sizes.max() > n_clusters:
            classes = np.flatnonzero(self._apart.link_of_class == sizes.argmax())
            words = self._apart.word[np.searchsorted(self._apart.class_, classes)]
            raise LinkConflict(
                f"a hard link keeps {sizes.max()} classes apart (those of {self._listed(words)}), "
                f"so it needs at least {sizes.max()} clusters, but {self._setting} is {n_clusters}"
            )

    def _too_few_clusters(self, error: Uncolourable, n_clusters: int) -> LinkConflict:
        words = np.unique(self.block_of, return_index=True)[1][self._example[error.nodes]]
        verdict = "there is no way" if error.proved else "a bounded search found no way"
        return LinkConflict(
            f"{verdict} to keep the hard links among {self._listed(words)} "
            f"with {n_clusters} clusters; raise {self._setting} or make some links soft"
        )
