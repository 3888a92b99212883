"""Running CITCC on a crawl's phrases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
from scipy import sparse

from citcc.errors import InputError
from citcc.learn.links import aspect_links, opinion_links
from citcc.model.curation import Curation
from citcc.model.model import Model
from citcc.settings.tags import TagSettings
from citcc.solver import CITCC, Apart, Link, LinkConflict
from citcc.text.lexicon import MISCELLANY, WHOLE, Lexicon

Counts = Mapping[tuple[str, str], int]

# The share of the words with no hard link that get a cluster's worth of room.
_ASPECT_ROOM, _OPINION_ROOM = 0.6, 0.5
# An opinion whose mean polarity is nearer to 0 than this has a mixed sign, and no polarity link.
_CLEAR_SIGN = 0.3


@dataclass(frozen=True)
class Clusters:
    aspects: dict[str, int]
    opinions: dict[str, int]
    objective: float


def cluster_words(
    counts: Counts,
    opinion_polarity: pa.Table,
    lexicon: Lexicon,
    curation: Curation,
    settings: TagSettings,
    parent: Model | None,
) -> Clusters:
    """Cluster the aspects and opinions, starting from the parent's clusters if there is one."""
    cells: Counter[tuple[str, str]] = Counter()
    for (aspect, opinion), count in counts.items():
        cells[lexicon.home(aspect, opinion), opinion] += count
    aspects = sorted({a for a, _ in cells} | {*lexicon.topics, MISCELLANY, WHOLE})
    opinions = sorted({opinion for _, opinion in cells})
    signs = {
        row["opinion"]: 1 if row["polarity_sum"] > 0 else -1
        for row in opinion_polarity.to_pylist()
        if abs(row["polarity_sum"]) > _CLEAR_SIGN * row["count"]
    }
    row_links = aspect_links(aspects, lexicon, curation)
    column_links = opinion_links(opinions, signs, lexicon, curation)
    earlier_aspects = parent.aspect_clusters if parent else {}
    earlier_opinions = parent.opinion_clusters if parent else {}
    n_rows = settings.aspect_clusters or _cluster_count(aspects, row_links, _ASPECT_ROOM)
    n_columns = settings.opinion_clusters or _cluster_count(opinions, column_links, _OPINION_ROOM)
    solver = CITCC(n_rows, n_columns, n_init=1, random_state=settings.seed)
    try:
        solver.fit(
            _matrix(cells, aspects, opinions),
            row_links=row_links,
            column_links=column_links,
            row_init=_earlier_labels(aspects, earlier_aspects, n_rows),
            column_init=_earlier_labels(opinions, earlier_opinions, n_columns),
            row_names=aspects,
            column_names=opinions,
        )
    except LinkConflict as conflict:
        raise InputError(
            f"{conflict}. Check the curation file's links, the domain's topics, and "
            "tags.aspect_clusters and tags.opinion_clusters"
        ) from None
    return Clusters(
        dict(zip(aspects, solver.row_labels_.tolist(), strict=True)),
        dict(zip(opinions, solver.column_labels_.tolist(), strict=True)),
        float(solver.objective_),
    )


def _matrix(cells: Counts, aspects: Sequence[str], opinions: Sequence[str]) -> sparse.csr_array:
    row = {word: i for i, word in enumerate(aspects)}
    column = {word: i for i, word in enumerate(opinions)}
    places = [row[a] for a, _ in cells], [column[o] for _, o in cells]
    return sparse.csr_array((list(cells.values()), places), shape=(len(row), len(column)))


def _cluster_count(words: Sequence[str], links: Sequence[Link], room: float) -> int:
    """A cluster for each class that must stay apart, and room for the words left free."""
    aparts = [link.classes for link in links if isinstance(link, Apart) and link.hard]
    widest = max(aparts, key=len)
    free = len(words) - sum(map(len, widest))
    return len(widest) + min(free, len(aparts) + round(room * free))


def _earlier_labels(words: Sequence[str], earlier: Mapping[str, int], n: int) -> list[int] | None:
    """The parent's clusters, numbered from 0; any past the first `n` are placed afresh."""
    if not earlier:
        return None
    kept = sorted({earlier[word] for word in words if word in earlier})[:n]
    label = {cluster: i for i, cluster in enumerate(kept)}
    return [label.get(earlier.get(word, -1), -1) for word in words]
