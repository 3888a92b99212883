"""The one pass over the reviews: partial counts and quotes, worked out where the reviews are.

A chunk of reviews shrinks to a cell for each (product, key, day) in it and a few quotes, so what
Spark then shuffles is small, and a product with half of all reviews is spread like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citcc.report.groups import codes, groups, places
from citcc.store.schemas import BAND_COLUMNS, BAND_EDGES, SPAN_COLUMNS

QUOTES = 3
# A clause of this many characters says something and still fits on a line.
READABLE = (7, 24)


class Kind(IntEnum):
    """What a row of `COUNTS` counts."""

    PRODUCT = 0  # a product's reviews on a day; those with tag number `key` - 1, or for 0 all
    CATEGORY = 1  # the same of all products together
    TOPIC = 2  # a product's reviews with topic and sign number `key` - 1, or for 0 any shown tag


COUNTS = pa.schema(
    {
        "kind": pa.int32(),
        "product_id": pa.string(),
        "key": pa.int32(),
        "date": pa.date32(),
        **dict.fromkeys(BAND_COLUMNS, pa.int64()),
    }
)
CANDIDATES = pa.schema(
    {
        "product_id": pa.string(),
        "tag": pa.int32(),
        "merit": pa.int64(),
        "review_id": pa.string(),
        "rating": pa.float64(),
        "date": pa.date32(),
        "clause": pa.string(),
        **dict.fromkeys(SPAN_COLUMNS, pa.int32()),
    }
)

# Rows of `COUNTS` or `CANDIDATES`, and for each a hash that is equal where they must meet.
Cells = tuple[pa.RecordBatch, np.ndarray]


@dataclass(frozen=True)
class Tally:
    """Maps reviews with tagged `mentions`, and the hashes `draw` and `home`, to cells.

    `draw` is a hash of the review, and `home` one of its product.
    """

    tag_ids: Sequence[str]
    topic_keys: Sequence[int]  # for each tag; -1 if it is hidden

    def __call__(self, chunk: pa.RecordBatch) -> Iterator[Cells]:
        reviews, mentions = _Reviews(chunk), chunk["mentions"].flatten()
        owner = pc.list_parent_indices(chunk["mentions"]).to_numpy()
        known = pa.array(self.tag_ids, pa.string())
        tag = pc.index_in(mentions.field("tag_id"), known).to_numpy().astype(np.int64)
        topic = np.asarray(self.topic_keys, np.int64)[tag]
        shown = np.flatnonzero(topic >= 0)
        by_tag = _once(np.arange(len(chunk)), owner, tag)
        yield reviews.count(Kind.PRODUCT, *by_tag)
        yield reviews.count(Kind.CATEGORY, *by_tag)
        yield reviews.count(Kind.TOPIC, *_once(owner[shown], owner[shown], topic[shown]))
        yield reviews.quote(mentions, owner, tag, shown)


def best_quotes(cell: np.ndarray, clause: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """The rows of each cell's best few distinct clauses, best first. Of equals the first wins."""
    best = np.argsort(merit, kind="stable")
    best = best[groups(cell[best], clause[best])[1]]
    return best[places(cell[best]) < QUOTES]


def _once(every: np.ndarray, review: np.ndarray, key: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs (review, key + 1), and (review, 0) for `every`."""
    # They are nearly in order, which a stable sort turns to account.
    pairs = np.sort(np.concatenate([every << 32, review << 32 | key + 1]), kind="stable")
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs & 0xFFFFFFFF


class _Reviews:
    """A chunk with its products, days and rating bands as small integers."""

    def __init__(self, chunk: pa.RecordBatch) -> None:
        self.chunk = chunk
        self.product, self.day = codes(chunk["product_id"]), codes(chunk["date"])
        self.home = chunk["home"].to_numpy()
        rating = chunk["rating"].to_numpy(zero_copy_only=False)
        self.band = np.where(np.isnan(rating), len(BAND_EDGES) + 1, np.digitize(rating, BAND_EDGES))

    def count(self, kind: Kind, review: np.ndarray, key: np.ndarray) -> Cells:
        by = {"product_id": self.product, "date": self.day}
        if kind is not Kind.PRODUCT:
            del by["date" if kind is Kind.TOPIC else "product_id"]
        cell, first = groups(key, *(numbers[review] for numbers in by.values()))
        bands = len(BAND_COLUMNS)
        counts = np.bincount(cell * bands + self.band[review], minlength=len(first) * bands)
        review, key = review[first], key[first]
        columns = {
            **{name: pa.nulls(len(key), COUNTS.field(name).type) for name in COUNTS.names[:4]},
            **{name: self.chunk[name].take(review) for name in by},
            "kind": np.full(len(key), kind, np.int32),
            "key": key.astype(np.int32),
            **dict(zip(BAND_COLUMNS, counts.reshape(-1, bands).T, strict=True)),
        }
        return pa.record_batch(columns, COUNTS), key if kind is Kind.CATEGORY else self.home[review]

    def quote(
        self, mentions: pa.StructArray, owner: np.ndarray, tag: np.ndarray, among: np.ndarray
    ) -> Cells:
        """The best few distinct clauses of each product and tag; the best of all are among them."""
        merit = _merit(mentions, self.chunk["draw"].to_numpy()[owner])
        cell, _ = groups(self.product[owner], tag)
        clause = codes(mentions.field("clause"))
        best = among[best_quotes(cell[among], clause[among], merit[among])]
        start = mentions.field("clause_start").take(best)
        spans = {name: pc.subtract(mentions.field(name).take(best), start) for name in SPAN_COLUMNS}
        inside = pc.greater_equal(spans["aspect_start"], 0)  # a heading's aspect lies before it
        for name in ("aspect_start", "aspect_end"):
            spans[name] = pc.if_else(inside, spans[name], None)
        carried = ("product_id", "review_id", "rating", "date")
        columns = {
            **{name: self.chunk[name].take(owner[best]) for name in carried},
            "tag": tag[best].astype(np.int32),
            "merit": merit[best],
            "clause": mentions.field("clause").take(best),
            **spans,
        }
        return pa.record_batch(columns, CANDIDATES), self.home[owner[best]]


def _merit(mentions: pa.StructArray, draw: np.ndarray) -> np.ndarray:
    """Lower is better: a readable length and a written aspect, then the luck of a hash."""
    length = pc.utf8_length(mentions.field("clause")).to_numpy()
    start = mentions.field("clause_start").to_numpy().astype(np.int64)
    written = pc.fill_null(mentions.field("aspect_start"), -1).to_numpy() >= start
    faults = np.minimum(np.abs(length - np.clip(length, *READABLE)), 60) + 4 * ~written
    # Mixing in the clause's place keeps one lucky review from being quoted under every tag.
    luck = (draw * (2 * start + 1) >> 8) & (2**56 - 1)
    return (faults.astype(np.int64) << 56) | luck
