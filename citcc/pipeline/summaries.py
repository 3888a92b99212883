"""Counts by product, tag, topic and day, and a few quotes, from one pass over the reviews."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from citcc.crawl.decode import decode_text
from citcc.pipeline.hadoop import Files
from citcc.pipeline.tables import collect, spark_schema, write_table
from citcc.report.catalogue import Catalogue, parse_catalogue
from citcc.report.tally import CELL, MENTION_FIELDS, QUOTES, Kind, Tally
from citcc.settings.report import ReportSettings
from citcc.store.schemas import BAND_COLUMNS, SCHEMAS, SPAN_COLUMNS

if TYPE_CHECKING:
    from citcc.model.model import Tag

MAX_PERIODS, MIN_PERIOD_REVIEWS = 12, 30
SIGNS = {"positive": 1, "neutral": 0, "negative": -1}
REVIEWS = " + ".join(BAND_COLUMNS)


def read_catalogue(spark: SparkSession, settings: ReportSettings) -> Catalogue:
    if settings.catalogue is None:
        return Catalogue({}, {})
    data = Files(spark).read_bytes(settings.catalogue)
    return parse_catalogue(decode_text(data, settings.catalogue), settings.catalogue)


def apply_catalogue(spark: SparkSession, reviews: DataFrame, settings: ReportSettings) -> DataFrame:
    """`reviews` with each merged product's id replaced by the one that it merges into."""
    merges = read_catalogue(spark, settings).merges
    return reviews.transform(_looked_up, "product_id", merges)


def write_summaries(
    spark: SparkSession,
    reviews: DataFrame,
    tags: Mapping[str, "Tag"],
    folder: str,
    settings: ReportSettings,
) -> None:
    """Write `tags`, `category_days`, `products` and the `product_*` tables under `folder`."""
    names = read_catalogue(spark, settings).names
    keys = _Keys(tags)
    cells = _tallied(reviews, keys).persist()
    try:
        # This first job fills the cache, so the others never compute a review again.
        category = collect(_category_days(cells, keys))
        frames = {
            "product_tags": _product_tags(cells, keys),
            "product_trends": _product_trends(cells, keys),
            "product_quotes": _product_quotes(cells, keys),
            "product_topics": _product_topics(cells, keys),
            "products": _products(cells, names),
        }

        def write(name: str) -> None:
            frames[name].selectExpr(*SCHEMAS[name].names).write.parquet(
                f"{folder}/{name}", "overwrite"
            )

        # Side by side, one query's planning hides behind another's tasks.
        with ThreadPoolExecutor(len(frames)) as pool:
            list(pool.map(write, frames))
    finally:
        cells.unpersist()
    category = category.cast(SCHEMAS["category_days"])
    category = category.sort_by([("tag_id", "ascending"), ("date", "ascending")])
    files = Files(spark)
    write_table(files, category, f"{folder}/category_days")
    write_table(files, _tags(category, tags), f"{folder}/tags")


class _Keys:
    """Tags and topics as the small integers that are shuffled, and the way back."""

    def __init__(self, tags: Mapping[str, "Tag"]) -> None:
        ids = sorted(tags)
        ordered = [tags[tag_id] for tag_id in ids]
        topics = dict(sorted((tag.topic_id, tag.topic) for tag in ordered))
        number = {topic_id: place for place, topic_id in enumerate(topics)}
        self.tally = Tally(
            ids, [-1 if t.hidden else 3 * number[t.topic_id] + t.polarity + 1 for t in ordered]
        )
        is_tag = F.col("kind") != Kind.REVIEWS.value
        self.tag_id = F.when(is_tag, _nth(ids, "key")).alias("tag_id")
        self.name = _nth([tag.name for tag in ordered], "key").alias("name")
        self.shown = ~(is_tag & F.col("key").isin([n for n, t in enumerate(ordered) if t.hidden]))
        self.topic_id = _nth(topics, "topic_key").alias("topic_id")
        self.topic = _nth(topics.values(), "topic_key").alias("topic")


def _tallied(reviews: DataFrame, keys: _Keys) -> DataFrame:
    return reviews.selectExpr(
        "product_id",
        "review_id",
        "rating",
        "date",
        "xxhash64(product_id, review_id) AS draw",
        *(f"mentions.{field} AS {field}" for field in MENTION_FIELDS),
    ).mapInArrow(keys.tally, spark_schema(CELL))


def _category_days(cells: DataFrame, keys: _Keys) -> DataFrame:
    days = _summed(_of(cells, Kind.REVIEWS, Kind.TAG), "kind", "key", "date")
    return days.select(keys.tag_id, "date", *BAND_COLUMNS)


def _products(cells: DataFrame, names: Mapping[str, str]) -> DataFrame:
    def total(kind: Kind, value: str, name: str) -> Column:
        return F.expr(f"sum(if(kind = {kind.value}, {value}, 0)) AS {name}")

    return (
        _of(cells, Kind.REVIEWS, Kind.TAGGED)
        .groupBy("product_id")
        .agg(
            total(Kind.REVIEWS, REVIEWS, "reviews"),
            total(Kind.TAGGED, REVIEWS, "tagged"),
            *(total(Kind.REVIEWS, band, band) for band in BAND_COLUMNS),
        )
        .transform(_looked_up, "name", names)
    )


def _product_tags(cells: DataFrame, keys: _Keys) -> DataFrame:
    totals = _of(cells, Kind.REVIEWS).groupBy("product_id").agg(F.expr(f"sum({REVIEWS}) AS total"))
    return (
        _summed(_of(cells, Kind.TAG).where(keys.shown), "product_id", "kind", "key")
        .join(totals, "product_id")
        .selectExpr("*", f"{REVIEWS} AS reviews", f"({REVIEWS}) / total AS share")
        .select("product_id", keys.tag_id, keys.name, "reviews", "share", *BAND_COLUMNS)
    )


def _product_topics(cells: DataFrame, keys: _Keys) -> DataFrame:
    counts = (
        F.expr(f"sum(if(key % 3 - 1 = {sign}, {REVIEWS}, 0)) AS {name}")
        for name, sign in SIGNS.items()
    )
    return (
        _of(cells, Kind.TOPIC)
        .groupBy("product_id", F.expr("int(key div 3) AS topic_key"))
        .agg(*counts)
        .select("product_id", keys.topic_id, keys.topic, *SIGNS)
    )


def _product_quotes(cells: DataFrame, keys: _Keys) -> DataFrame:
    fields = ", ".join(["merit", "review_id", "rating", "date", "clause", *SPAN_COLUMNS])
    wordings = f"slice(array_distinct(found.clause), 1, {QUOTES})"
    return (
        _of(cells, Kind.QUOTE)
        .repartition("product_id", "key")  # each chunk has chosen already, so nothing would combine
        .groupBy("product_id", "kind", "key")
        .agg(F.expr(f"sort_array(collect_list(struct({fields}))) AS found"))
        .selectExpr("*", f"posexplode({wordings}) AS (place, wording)")
        .selectExpr("*", "found[int(array_position(found.clause, wording)) - 1] AS quote")
        .select("product_id", keys.tag_id, F.expr("place + 1 AS rank"), "quote.*")
    )


def _product_trends(cells: DataFrame, keys: _Keys) -> DataFrame:
    dated = cells.where("date IS NOT NULL")
    return _summed(
        _of(dated, Kind.REVIEWS, Kind.TAG)
        .where(keys.shown)
        .join(_periods(dated), ["product_id", "date"]),
        *("product_id", "kind", "key", "first_day", "last_day"),
    ).select("product_id", keys.tag_id, "first_day", "last_day", *BAND_COLUMNS)


def _periods(dated: DataFrame) -> DataFrame:
    """Each day's period. Equal counts give equally sure shares, and a stray date does no harm."""
    product = Window.partitionBy("product_id")
    period = Window.partitionBy("product_id", "period")
    periods = f"least({MAX_PERIODS}, total div {MIN_PERIOD_REVIEWS})"
    return (
        _of(dated, Kind.REVIEWS)
        .repartition("product_id")
        .groupBy("product_id", "date")
        .agg(F.expr(f"sum({REVIEWS}) AS reviews"))
        .select(
            "*",
            F.sum("reviews").over(product).alias("total"),
            F.sum("reviews").over(product.orderBy("date")).alias("so_far"),
        )
        .where(f"{periods} > 1")
        .selectExpr("*", f"(so_far - reviews) * {periods} div total AS period")
        .select(
            "product_id",
            "date",
            F.min("date").over(period).alias("first_day"),
            F.max("date").over(period).alias("last_day"),
        )
    )


def _tags(category: pa.Table, tags: Mapping[str, "Tag"]) -> pa.Table:
    reviews: dict[str, int] = {}
    counts = sum(category[band].to_numpy() for band in BAND_COLUMNS)
    for tag_id, count in zip(category["tag_id"].to_pylist(), counts.tolist(), strict=True):
        if tag_id is not None:
            reviews[tag_id] = reviews.get(tag_id, 0) + count
    described = ("name", "topic_id", "topic", "polarity", "hidden")
    rows = [
        {"tag_id": tag_id, "reviews": count, **{n: getattr(tags[tag_id], n) for n in described}}
        for tag_id, count in reviews.items()
    ]
    return pa.Table.from_pylist(rows, SCHEMAS["tags"])


def _of(cells: DataFrame, *kinds: Kind) -> DataFrame:
    return cells.where(f"kind IN ({', '.join(str(kind.value) for kind in kinds)})")


def _summed(cells: DataFrame, *by: str) -> DataFrame:
    return cells.groupBy(*by).agg(*(F.expr(f"sum({band}) AS {band}") for band in BAND_COLUMNS))


def text_array(texts: Iterable[str]) -> str:
    """SQL for a constant array: one call into the JVM however long, and in hex no text is syntax."""
    items = ", ".join(f"string(x'{text.encode().hex()}')" for text in texts)
    return f"cast(array({items}) AS array<string>)"


def _nth(texts: Iterable[str], index: str) -> Column:
    return F.expr(f"get({text_array(texts)}, {index})")


def _looked_up(frame: DataFrame, column: str, values: Mapping[str, str]) -> DataFrame:
    """`frame` with `column` set to each product's entry in `values`, or else to its id."""
    if not values:
        return frame.withColumn(column, F.col("product_id"))
    entries = frame.sparkSession.createDataFrame(
        list(values.items()), "listed_id string, listed_value string"
    )
    return (
        frame.join(F.broadcast(entries), F.col("product_id") == F.col("listed_id"), "left")
        .withColumn(column, F.coalesce("listed_value", "product_id"))
        .drop("listed_id", "listed_value")
    )
