"""Two plain PySpark jobs to set a run's time against: python -m benchmarks.reference JOB IN OUT.

floor     reads the crawl, tags every review with rjieba, and writes one number for each.
textbook  the usual job: a UDF runs jieba.posseg on each review, and pairs of a noun and the
          adjective after it are counted. It has no polarity, clustering or report.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def count_words(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    import rjieba

    for batch in batches:
        counts = [len(rjieba.tag(text or "", False)) for text in batch["text"].to_pylist()]
        yield pa.record_batch({"words": pa.array(counts, pa.int64())})


def pairs(text: str | None) -> list[str]:
    import jieba.posseg

    words = [word for word in jieba.posseg.cut(text or "") if word.flag != "d"]
    return [
        f"{noun.word}|{adjective.word}"
        for noun, adjective in pairwise(words)
        if noun.flag.startswith("n") and adjective.flag.startswith("a")
    ]


def main(job: str, crawl: str, output: str) -> None:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.master("local[*]").config("spark.ui.enabled", False).getOrCreate()
    texts = spark.read.parquet(crawl).select("text")
    if job == "floor":
        result = texts.mapInArrow(count_words, "words long")
    else:
        found = F.explode(F.udf(pairs, "array<string>")("text")).alias("pair")
        result = texts.select(found).groupBy("pair").count()
    result.write.parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
