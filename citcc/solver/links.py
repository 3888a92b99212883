"""Prior knowledge about which words share a cluster.

Words are row or column indices. A soft link costs its penalty when it is violated; a hard link
holds in every result, and its weight is not used.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from textwrap import shorten

import numpy as np
from scipy import sparse

from citcc.solver.arrays import Indices, Mask, one_hot


class LinkConflict(ValueError):
    """The hard links cannot all hold. The message names the words."""


@dataclass(frozen=True)
class MustLink:
    """Two words belong in one cluster."""

    first: int
    second: int
    weight: float = 1.0
    hard: bool = False


@dataclass(frozen=True)
class CannotLink:
    """Two words belong in different clusters."""

    first: int
    second: int
    weight: float = 1.0
    hard: bool = False


@dataclass(frozen=True)
class Together:
    """A must-link between every two members. The pairs are never listed."""

    members: Sequence[int] | Indices
    weight: float = 1.0
    hard: bool = False


@dataclass(frozen=True)
class Apart:
    """A cannot-link between every two words of different classes. The pairs are never listed.

    It says nothing of two words in one class, which may spread over many clusters.
    """

    classes: Sequence[Sequence[int] | Indices]
    weight: float = 1.0
    hard: bool = False


Link = MustLink | CannotLink | Together | Apart


def separates(link: Link) -> bool:
    return isinstance(link, CannotLink | Apart)


def link_classes(link: Link) -> list[list[int]]:
    """A link as lists of distinct words: one list if it joins them, several if it parts them."""
    classes: Iterable[Iterable[int]]
    match link:
        case MustLink():
            classes = [[link.first, link.second]]
        case CannotLink():
            classes = [[link.first], [link.second]]
        case Together():
            classes = [link.members]
        case Apart():
            classes = link.classes
    return [words for members in classes if (words := list(dict.fromkeys(members)))]


def check_links(links: Iterable[Link], names: Sequence[object], argument: str) -> None:
    """Refuse a link that is not well formed."""
    for link in links:
        if not isinstance(link, Link):
            raise TypeError(f"{argument} takes MustLink, CannotLink, Together and Apart: {link!r}")
        if not (isinstance(link.weight, Real) and 0 <= link.weight < np.inf):
            raise ValueError(f"{argument}: a weight must be finite and 0 or more: {link.weight!r}")
        words = np.array([word for members in link_classes(link) for word in members])
        if len(words) and not (
            words.dtype.kind in "iu"
            and words.ndim == 1
            and 0 <= words.min() <= words.max() < len(names)
        ):
            raise ValueError(
                f"{argument}: words must be indices from 0 to {len(names) - 1}, "
                f"not as in {shorten(repr(link), 100)}"
            )
        if len(set(words.tolist())) < len(words):
            twice = np.bincount(words).argmax()
            raise LinkConflict(f"{argument}: a link keeps {names[twice]} apart from itself")


class LinkTable:
    """Links as flat arrays, with an entry for each word of each class."""

    def __init__(self, links: Sequence[Link], n_words: int) -> None:
        classes = [(i, members) for i, link in enumerate(links) for members in link_classes(link)]
        self.links, self.n_words = links, n_words
        self.weights = np.array([link.weight for link in links], dtype=float)
        self.link_of_class = np.array([i for i, _ in classes], dtype=np.intp)
        self.word = np.array([word for _, members in classes for word in members], dtype=np.intp)
        sizes = np.array([len(members) for _, members in classes], dtype=np.intp)
        self.class_ = np.repeat(np.arange(len(classes)), sizes)
        self.link = self.link_of_class[self.class_]

    @cached_property
    def members(self) -> sparse.csr_array:
        """Words by classes: 1 where the class holds the word."""
        cells = np.ones(len(self.word)), (self.word, self.class_)
        return sparse.csr_array(cells, shape=(self.n_words, len(self.link_of_class)))

    @cached_property
    def classes(self) -> sparse.csr_array:
        """Classes by links: 1 where the link holds the class."""
        return one_hot(self.link_of_class, len(self.links))

    def violated(self, labels: Indices) -> Mask:
        """For each link, whether `labels` break any of its pairs."""
        clusters_of_class = (self.members.T @ one_hot(labels, labels.max() + 1)).sign()
        classes_in_cluster = self.classes.T @ clusters_of_class
        mixed = (classes_in_cluster > 1).sum(axis=1) > 0
        spread = (classes_in_cluster > 0).sum(axis=1) > 1
        return np.where([separates(link) for link in self.links], mixed, spread)
