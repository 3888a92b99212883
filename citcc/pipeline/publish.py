"""The publish stage: tag every mention, count by product, write the report and the manifest."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from citcc import __version__
from citcc.pipeline.assign import REVIEW, Assigner, OnExecutors
from citcc.pipeline.guard import reasons_to_hold, relearn_notices
from citcc.pipeline.job import Job
from citcc.pipeline.phrases import frequent_phrases, write_phrases
from citcc.pipeline.report import write_report
from citcc.pipeline.reviews import judged_rows, used_reviews
from citcc.pipeline.summaries import apply_catalogue, write_summaries
from citcc.pipeline.tables import collect, spark_schema
from citcc.store.run import FORMAT_VERSION
from citcc.store.schemas import SCHEMAS

UNTAGGED_SAMPLE, UNTAGGED_SHOWN = 20_000, 50


def publish(job: Job) -> str:
    start = time.monotonic()
    _write_tables(job)
    manifest = _manifest(job)
    manifest["times"]["publish"] = round(time.monotonic() - start, 1)
    untagged = manifest["untagged_clauses"]
    write_report(job.spark, job.folder, manifest, untagged, job.settings.report)
    job.output.write_manifest(manifest)
    job.state.results["guard"] = manifest["guard"]
    return f"{manifest['counts']['mentions']:,} mentions"


def _write_tables(job: Job) -> None:
    """The driver's own work, and each query's planning, hide behind the other queries' tasks."""
    rows, results = judged_rows(job), job.state.results
    with ThreadPoolExecutor() as pool:
        rejects = pool.submit(job.write, "rejects", rows.where("reason IS NOT NULL"))
        untagged = pool.submit(_untagged, used_reviews(job))
        model, frequent = job.load_model(job.state.run_id), frequent_phrases(job)
        assigner = job.spark.sparkContext.broadcast(Assigner(model, frequent))
        reviews = apply_catalogue(job.spark, used_reviews(job), job.settings.report)
        tagged = reviews.select(*REVIEW.names).mapInArrow(
            OnExecutors(assigner, Assigner.reviews), spark_schema(REVIEW)
        )
        summaries = pool.submit(
            write_summaries, job.spark, tagged, model.tags, job.folder, job.settings.report
        )
        results["counts"]["mentions"] = write_phrases(job, frequent, assigner)
        job.write("mentions", _mentions(job, reviews, tagged))
    assigner.destroy()
    rejects.result()
    summaries.result()
    results["untagged_clauses"] = untagged.result()


def _mentions(job: Job, reviews: DataFrame, tagged: DataFrame) -> DataFrame:
    """A broadcast join never leaves the JVM, but only a capped table is safe to broadcast."""
    flat = [*REVIEW.names[:-1], "inline(mentions)"]
    if job.state.has_rare_phrases:
        return tagged.selectExpr(*flat)
    phrases = job.distributed("phrases").where("tag_id IS NOT NULL")
    return reviews.selectExpr(*flat).join(F.broadcast(phrases), ["aspect", "opinion"])


def _manifest(job: Job) -> dict[str, Any]:
    state = job.state
    manifest = {
        "format_version": FORMAT_VERSION,
        "run_id": state.run_id,
        "parent": state.parent,
        "created": state.created,
        "versions": {"citcc": __version__, "spark": job.spark.version},
        "settings": job.settings.model_dump(mode="json"),
        **state.results,
        "tables": list(SCHEMAS),
        "times": dict(state.times),
        "guard": [],
    }
    if parent := job.parent_manifest:
        job.warn(*relearn_notices(manifest, parent))
        manifest["guard"] = reasons_to_hold(manifest, parent, job.settings.guard)
    return {**manifest, "warnings": [*state.warnings, *(f"guard: {r}" for r in manifest["guard"])]}


def _untagged(reviews: DataFrame) -> list[tuple[str, int]]:
    """The commonest clauses with no mention, in a bounded sample of the reviews."""
    sample = (
        reviews.where("untagged IS NOT NULL")
        .orderBy(F.xxhash64("product_id", "review_id"))
        .limit(UNTAGGED_SAMPLE)
    )
    found = Counter(collect(sample.select("untagged"))[0].combine_chunks().flatten().to_pylist())
    return sorted(found.items(), key=lambda item: (-item[1], item[0]))[:UNTAGGED_SHOWN]
