"""Section 3.2's measures of a clustering against gold labels."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix


class Measures(NamedTuple):
    nmi: float
    purity: float
    ari: float


def measure(gold: Sequence[Hashable], clusters: Sequence[Hashable]) -> Measures:
    truth, found = _numbered(gold), _numbered(clusters)
    return Measures(
        float(normalized_mutual_info_score(truth, found, average_method="arithmetic")),
        float(contingency_matrix(truth, found, sparse=True).max(axis=0).sum() / len(truth)),
        float(adjusted_rand_score(truth, found)),
    )


def _numbered(labels: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]
