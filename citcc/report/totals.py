"""The summary tables of some products, from all of their cells."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citcc.report.groups import codes, groups, places, sums
from citcc.report.tally import COUNTS, Kind, best_quotes
from citcc.store.schemas import BAND_COLUMNS, SCHEMAS

MAX_PERIODS, MIN_PERIOD_REVIEWS = 12, 30
SIGNS = ("negative", "neutral", "positive")
TABLES = (
    "products",
    "product_tags",
    "product_topics",
    "product_quotes",
    "product_trends",
    "category_days",
)

Named = tuple[str, pa.RecordBatch]


def merged(cells: pa.RecordBatch) -> pa.RecordBatch:
    """Rows of `COUNTS` with each cell once, or the `CANDIDATES` that may still be quoted."""
    product = codes(cells["product_id"])
    if cells.schema != COUNTS:
        cell, _ = groups(product, cells["tag"].to_numpy())
        return cells.take(best_quotes(cell, codes(cells["clause"]), cells["merit"].to_numpy()))
    kind, key = cells["kind"].to_numpy(), cells["key"].to_numpy()
    cell, first = groups(kind, key, product, codes(cells["date"]))
    firsts = cells.select(COUNTS.names[:4]).take(first)
    return pa.record_batch([*firsts.columns, *sums(cell, _bands(cells)).T], COUNTS)


@dataclass(frozen=True)
class Totals:
    """Maps `merged` cells to batches of `TABLES`."""

    tags: pa.RecordBatch  # tag_id, name and hidden of each key: nulls and False for key 0
    topics: pa.RecordBatch  # topic_id and topic of each topic number
    names: Mapping[str, str]  # of products

    def __call__(self, cells: pa.RecordBatch) -> Iterator[Named]:
        if cells.schema != COUNTS:
            yield self._quotes(cells)
            return
        product, category, topic = (cells.filter(cells["kind"].to_numpy() == k) for k in Kind)
        tag_id = self.tags["tag_id"].take(category["key"])
        yield _named("category_days", _bands(category), tag_id=tag_id, date=category["date"])
        if len(product):
            product = product.filter(pc.invert(self.tags["hidden"].take(product["key"])))
            yield from self._products(product, topic)
            yield self._topics(topic.filter(topic["key"].to_numpy() > 0))
            yield self._trends(product.filter(product["date"].is_valid()))

    def _products(self, days: pa.RecordBatch, topics: pa.RecordBatch) -> Iterator[Named]:
        cell, first = groups(codes(days["product_id"]), days["key"].to_numpy())
        ids, key = days["product_id"].take(first), days["key"].to_numpy()[first]
        bands = sums(cell, _bands(days))
        reviews, whole = bands.sum(axis=1), key == 0
        products = ids.filter(whole)
        any_tag = topics.filter(topics["key"].to_numpy() == 0)
        tagged = np.zeros(len(products), np.int64)
        tagged[_among(any_tag["product_id"], products)] = _bands(any_tag).sum(axis=1)
        yield _named(
            "products",
            bands[whole],
            product_id=products,
            name=[self.names.get(product, product) for product in products.to_pylist()],
            reviews=reviews[whole],
            tagged=tagged,
        )
        share = reviews / reviews[whole][_among(ids, products)]
        yield _named(
            "product_tags",
            bands[~whole],
            product_id=ids.filter(~whole),
            **{name: self.tags[name].take(key[~whole]) for name in ("tag_id", "name")},
            reviews=reviews[~whole],
            share=share[~whole],
        )

    def _topics(self, cells: pa.RecordBatch) -> Named:
        topic, sign = np.divmod(cells["key"].to_numpy() - 1, len(SIGNS))
        row, first = groups(codes(cells["product_id"]), topic)
        counts = np.zeros((len(SIGNS), len(first)), np.int64)
        counts[sign, row] = _bands(cells).sum(axis=1)
        return _named(
            "product_topics",
            product_id=cells["product_id"].take(first),
            **{name: self.topics[name].take(topic[first]) for name in ("topic_id", "topic")},
            **dict(zip(SIGNS, counts, strict=True)),
        )

    def _quotes(self, cells: pa.RecordBatch) -> Named:
        tag = cells["tag"].to_numpy()
        rank = places(groups(codes(cells["product_id"]), tag)[0]) + 1
        columns = dict(zip(cells.schema.names, cells.columns, strict=True))
        tag_id = self.tags["tag_id"].take(tag + 1)
        return _named("product_quotes", **columns, tag_id=tag_id, rank=rank.astype(np.int32))

    def _trends(self, days: pa.RecordBatch) -> Named:
        product, key, bands = codes(days["product_id"]), days["key"].to_numpy(), _bands(days)
        date = days["date"].cast(pa.int32()).to_numpy()
        product_day, first = groups(product, codes(days["date"]))
        reviews = np.bincount(product_day, bands.sum(axis=1) * (key == 0)).astype(np.int64)
        period, first_day, last_day = _periods(product[first], date[first], reviews)
        period = period[product_day]
        kept = np.flatnonzero(period >= 0)
        row, first = groups(period[kept], key[kept])
        first = kept[first]
        return _named(
            "product_trends",
            sums(row, bands[kept]),
            product_id=days["product_id"].take(first),
            tag_id=self.tags["tag_id"].take(key[first]),
            first_day=pa.array(first_day[period[first]], pa.date32()),
            last_day=pa.array(last_day[period[first]], pa.date32()),
        )


def _periods(
    product: np.ndarray, day: np.ndarray, reviews: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each product day's period, or -1 if there are too few; and each period's first and last day.

    Equal counts give equally sure shares, and a stray date does no harm.
    """
    order = np.lexsort((day, product))
    product, day, reviews = product[order], day[order], reviews[order]
    total = np.bincount(product, reviews).astype(np.int64)[product]
    earlier = reviews.cumsum() - reviews
    earlier -= earlier[np.searchsorted(product, product)]
    wanted = np.minimum(MAX_PERIODS, total // MIN_PERIOD_REVIEWS)
    period, first = groups(product, earlier * wanted // total)
    last = np.searchsorted(period, period[first], "right") - 1
    return np.where(wanted > 1, period, -1)[np.argsort(order)], day[first], day[last]


def _named(table: str, bands: np.ndarray | None = None, **columns: Any) -> Named:
    if bands is not None:
        columns.update(zip(BAND_COLUMNS, bands.T, strict=True))
    return table, pa.record_batch(columns, SCHEMAS[table])


def _bands(cells: pa.RecordBatch) -> np.ndarray:
    return np.stack([cells[band].to_numpy() for band in BAND_COLUMNS]).T


def _among(values: pa.Array, distinct: pa.Array) -> np.ndarray:
    return pc.index_in(values, distinct).to_numpy()
