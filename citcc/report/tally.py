"""The one pass over the reviews: partial counts and quotes, worked out where the reviews are.

A chunk of reviews shrinks to a row for each (product, key, day) in it and a few quotes, so what
Spark then shuffles is small, and a product with half of all reviews is spread like any other.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citcc.store.schemas import BAND_COLUMNS, BAND_EDGES, SPAN_COLUMNS

QUOTES = 3
CHUNK_REVIEWS, CHUNK_BYTES = 100_000, 64 << 20
# A clause of this many characters says something and still fits on a line.
READABLE = (7, 24)
# The lists, one value for each mention, that a batch has beside its review columns.
MENTION_FIELDS = ("tag_id", "clause", "clause_start", *SPAN_COLUMNS)


class Kind(IntEnum):
    """What a row of `CELL` counts, and so what its `key` numbers."""

    REVIEWS = 0  # every review
    TAGGED = 1  # reviews with a tag that is shown
    TAG = 2  # reviews with tag number `key`
    TOPIC = 3  # reviews with topic and sign number `key`
    QUOTE = 4  # no count: one clause of tag number `key`


CELL = pa.schema(
    {
        "kind": pa.int32(),
        "product_id": pa.string(),
        "key": pa.int32(),
        "date": pa.date32(),
        **dict.fromkeys(BAND_COLUMNS, pa.int32()),
        "merit": pa.int64(),
        "review_id": pa.string(),
        "rating": pa.float64(),
        "clause": pa.string(),
        **dict.fromkeys(SPAN_COLUMNS, pa.int32()),
    }
)


@dataclass(frozen=True)
class Tally:
    """Maps batches of (product_id, review_id, rating, date, draw, *MENTION_FIELDS) to `CELL`."""

    tag_ids: Sequence[str]
    topic_keys: Sequence[int]  # for each tag; -1 if it is hidden

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for chunk in _chunks(batches):
            for columns in self._cells(chunk):
                size = len(columns["key"])
                yield pa.record_batch(
                    [columns.get(field.name, pa.nulls(size, field.type)) for field in CELL], CELL
                )

    def _cells(self, chunk: pa.RecordBatch) -> Iterator[dict[str, pa.Array]]:
        reviews = _Reviews(chunk)
        owner = pc.list_parent_indices(chunk["tag_id"]).to_numpy()
        known = pa.array(self.tag_ids, pa.string())
        tag = pc.index_in(chunk["tag_id"].flatten(), known).to_numpy().astype(np.int64)
        topic = np.asarray(self.topic_keys, np.int64)[tag]
        shown = np.flatnonzero(topic >= 0)
        yield reviews.count(Kind.REVIEWS, np.arange(len(chunk)), by_day=True)
        yield reviews.count(Kind.TAGGED, owner[shown])
        yield reviews.count(Kind.TAG, owner, tag, by_day=True)
        yield reviews.count(Kind.TOPIC, owner[shown], topic[shown])
        yield reviews.quote(owner, tag, shown)


class _Reviews:
    """A chunk with its products, days and rating bands as small integers."""

    def __init__(self, chunk: pa.RecordBatch) -> None:
        self.chunk = chunk
        self.product = _codes(chunk["product_id"])
        self.day = _codes(chunk["date"])
        rating = chunk["rating"].to_numpy(zero_copy_only=False)
        self.band = np.where(np.isnan(rating), len(BAND_EDGES) + 1, np.digitize(rating, BAND_EDGES))

    def count(
        self, kind: Kind, review: np.ndarray, key: np.ndarray | None = None, by_day: bool = False
    ) -> dict[str, pa.Array]:
        """Distinct reviews by product, key and rating band, from (review, key) pairs."""
        key = np.zeros_like(review) if key is None else key
        once = _firsts(_pair(review, key))
        review, key = review[once], key[once]
        cell = _pair(self.product[review], key)
        if by_day:
            cell = _pair(cell, self.day[review])
        _, first, cell = np.unique(cell, return_index=True, return_inverse=True)
        band = self.band[review]
        counts = {
            name: pa.array(np.bincount(cell[band == number], minlength=len(first)), pa.int32())
            for number, name in enumerate(BAND_COLUMNS)
        }
        carried = ["product_id", "date"] if by_day else ["product_id"]
        return self._rows(kind, review[first], key[first], carried) | counts

    def quote(self, owner: np.ndarray, tag: np.ndarray, among: np.ndarray) -> dict[str, pa.Array]:
        """The best few distinct clauses of each product and tag; the best of all are among them."""
        fields = {name: self.chunk[name].flatten() for name in MENTION_FIELDS}
        merit = _merit(fields, self.chunk["draw"].to_numpy()[owner])
        cell = _pair(self.product[owner], tag)
        best = among[np.argsort(merit[among], kind="stable")]
        best = best[np.sort(_firsts(_pair(cell[best], _codes(fields["clause"])[best])))]
        best = best[np.argsort(cell[best], kind="stable")]
        best = best[np.arange(len(best)) - np.searchsorted(cell[best], cell[best]) < QUOTES]
        start = fields["clause_start"].take(best)
        spans = {name: pc.subtract(fields[name].take(best), start) for name in SPAN_COLUMNS}
        inside = pc.greater_equal(spans["aspect_start"], 0)  # a heading's aspect lies before it
        for name in ("aspect_start", "aspect_end"):
            spans[name] = pc.if_else(inside, spans[name], None)
        return {
            **self._rows(
                Kind.QUOTE, owner[best], tag[best], ["product_id", "review_id", "rating", "date"]
            ),
            "merit": pa.array(merit[best]),
            "clause": fields["clause"].take(best),
            **spans,
        }

    def _rows(
        self, kind: Kind, review: np.ndarray, key: np.ndarray, carried: list[str]
    ) -> dict[str, pa.Array]:
        return {
            "kind": pa.array(np.full(len(key), kind, np.int32)),
            "key": pa.array(key, pa.int32()),
            **{name: self.chunk[name].take(review) for name in carried},
        }


def _merit(fields: dict[str, pa.Array], draw: np.ndarray) -> np.ndarray:
    """Lower is better: a readable length and a written aspect, then the luck of a hash."""
    length = pc.utf8_length(fields["clause"]).to_numpy()
    start = fields["clause_start"].to_numpy().astype(np.int64)
    written = pc.fill_null(fields["aspect_start"], -1).to_numpy() >= start
    faults = np.minimum(np.abs(length - np.clip(length, *READABLE)), 60) + 4 * ~written
    # Mixing in the clause's place keeps one lucky review from being quoted under every tag.
    luck = (draw * (2 * start + 1) >> 8) & (2**56 - 1)
    return (faults.astype(np.int64) << 56) | luck


def _chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    held: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in batches:
        held.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        if rows >= CHUNK_REVIEWS or size >= CHUNK_BYTES:
            yield _joined(held)
            held, rows, size = [], 0, 0
    if rows:
        yield _joined(held)


def _joined(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    return pa.Table.from_batches(batches).combine_chunks().to_batches()[0]


def _codes(values: pa.Array) -> np.ndarray:
    return pc.dictionary_encode(values, "encode").indices.to_numpy().astype(np.int64)


def _pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One integer for each distinct pair of small ones."""
    return first * (second.max(initial=0) + 1) + second


def _firsts(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_index=True)[1]
