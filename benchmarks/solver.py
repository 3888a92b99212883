"""Time one start of the solver on made-up counts with planted clusters.

    python benchmarks/solver.py [paper] [shop] [large]

Each case runs in a process of its own, so that its peak memory is its own, and prints a JSON line.
"""

import argparse
import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from scipy import sparse

from citcc import CITCC, Apart, MustLink, Together

# Rows, columns, stored cells, row clusters, column clusters.
CASES = {
    "paper": (64, 2_941, 7_263, 36, 100),
    "shop": (300, 1_500, 12_000, 45, 130),
    "large": (2_000, 100_000, 2_000_000, 36, 100),
}
TOPICS, NOISE = 17, 0.3


def made_up_counts(shape: tuple[int, int], cells: int, random: np.random.Generator) -> Any:
    """Zipfian counts in which word i has topic i % TOPICS, and every column is used."""

    def zipf(n_words: int, size: int) -> Any:
        return ((n_words + 1) ** random.random(size)).astype(int) - 1

    counts = sparse.csr_array(shape)
    while counts.nnz < cells:
        columns = zipf(shape[1], cells // 10) if counts.nnz else np.arange(shape[1])
        on_topic = zipf(shape[0] // TOPICS, len(columns)) * TOPICS + columns % TOPICS
        rows = np.where(random.random(len(columns)) < NOISE, zipf(shape[0], len(columns)), on_topic)
        counts += sparse.csr_array((np.ones(len(columns)), (rows, columns)), shape)
    return counts


def made_up_links(case: str, shape: tuple[int, int], random: np.random.Generator) -> dict[str, Any]:
    positive = random.random(shape[1]) < 0.6
    polarity = Apart([np.flatnonzero(positive), np.flatnonzero(~positive)], hard=case == "shop")
    if case == "large":
        return {"column_links": [polarity]}
    topics = [range(topic, min(shape[0], 200), TOPICS) for topic in range(TOPICS)]
    row_links = [Apart(topics, hard=True), *(Together(topic, hard=True) for topic in topics)]
    # Opinions that share an adjective have one topic and one polarity.
    adjective = (np.arange(shape[1]) % (TOPICS * 10)) * 2 + positive
    groups = [np.flatnonzero(adjective == number) for number in np.unique(adjective)]
    if case == "paper":
        return {"row_links": row_links, "column_links": [polarity, *map(Together, groups)]}
    pairs = [MustLink(a, b) for group in groups for a in group for b in group if a < b]
    return {"row_links": row_links, "column_links": [polarity, *pairs]}


def measure(case: str) -> dict[str, Any]:
    *sizes, cells, n_row_clusters, n_column_clusters = CASES[case]
    shape, random = (sizes[0], sizes[1]), np.random.default_rng(0)
    counts, links = made_up_counts(shape, cells, random), made_up_links(case, shape, random)
    model = CITCC(n_row_clusters, n_column_clusters, n_init=1, random_state=0)
    clock, cpu = time.perf_counter(), time.process_time()
    model.fit(counts, **links)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, KiB on Linux
    return {
        "case": case,
        "shape": shape,
        "cells": counts.nnz,
        "seconds": round(time.perf_counter() - clock, 2),
        "cpu_seconds": round(time.process_time() - cpu, 2),
        "peak_mb": round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6),
        "iterations": model.n_iter_,
        "objective": round(model.objective_, 4),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    cases = parser.parse_args().cases
    if unknown := set(cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for result in pool.map(measure, cases):
            print(json.dumps(result), flush=True)
