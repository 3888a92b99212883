"""Time `citcc.Tagger`: how long it takes to load, and how many reviews it tags a second.

    python -m benchmarks.tagger DIR CRAWL

Each trial runs in a fresh process, on one core where the system can pin it, and prints a JSON line.
Loading counts the imports and a first review. Reviews are then tagged once each, one at a time.
"""

import argparse
import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import citcc  # its names are imported on first use, so the trial pays for them


def read_texts(crawl: str, limit: int) -> list[str]:
    import pyarrow.dataset as ds  # not above: a trial would then find pyarrow loaded

    try:
        column = ds.dataset(crawl, format="parquet").head(limit, columns=["text"])["text"]
        texts: list[str] = column.drop_null().to_pylist()
    except (OSError, ValueError):
        texts = []
    return texts or sys.exit(f"{crawl} is not Parquet with reviews in a `text` column")


def measure(output: str, texts: list[str]) -> dict[str, Any]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    start = time.perf_counter()
    tagger = citcc.Tagger(output)
    tagger.tag(texts[0])
    loaded = time.perf_counter()
    mentions = sum(len(tagger.tag(text)) for text in texts)
    seconds = time.perf_counter() - loaded
    return {
        "load_seconds": round(loaded - start, 2),
        "reviews_a_second": round(len(texts) / seconds),
        "reviews": len(texts),
        "mean_characters": round(sum(map(len, texts)) / len(texts), 1),
        "mentions": mentions,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", metavar="DIR", help="the output folder of a run")
    parser.add_argument("crawl", metavar="CRAWL", help="Parquet with a `text` column")
    parser.add_argument("--reviews", type=int, default=200_000, help="the most to tag")
    parser.add_argument("--trials", type=int, default=3)
    args = parser.parse_args()
    texts = read_texts(args.crawl, args.reviews)
    for _ in range(args.trials):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            try:
                print(json.dumps(pool.submit(measure, args.output, texts).result()), flush=True)
            except citcc.InputError as error:
                sys.exit(str(error))


if __name__ == "__main__":
    main()
