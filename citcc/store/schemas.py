"""The columns of every table in a run folder."""

import pyarrow as pa

TEXT, COUNT, SMALL, REAL = pa.string(), pa.int64(), pa.int32(), pa.float64()

# Reviews by rating band: under 2.5 stars, under 3.5, the rest, and no rating.
BANDS = ("low", "middle", "high", "unrated")
_BY_BAND = dict.fromkeys((f"reviews_{band}" for band in BANDS), COUNT)
_SPANS = dict.fromkeys(("aspect_start", "aspect_end", "opinion_start", "opinion_end"), SMALL)
_PHRASE = {"aspect": TEXT, "opinion": TEXT}
_CLUSTERS = {"word": TEXT, "cluster": SMALL}

_COLUMNS: dict[str, dict[str, pa.DataType]] = {
    "mentions": {
        "review_id": TEXT,
        "product_id": TEXT,
        "rating": REAL,
        "date": pa.date32(),
        "clause": TEXT,
        "clause_start": SMALL,
        **_PHRASE,
        **_SPANS,
        "polarity": SMALL,
        "tag_id": TEXT,
    },
    # `written` counts mentions whose aspect is in the text; `liked` and `disliked` those in
    # high-band reviews or pros, and in low-band reviews or cons.
    "cooccurrence": {
        **_PHRASE,
        "count": COUNT,
        "written": COUNT,
        "liked": COUNT,
        "disliked": COUNT,
    },
    "opinion_polarity": {"opinion": TEXT, "polarity_sum": REAL, "count": COUNT},
    "aspect_clusters": _CLUSTERS,
    "opinion_clusters": _CLUSTERS,
    "phrases": {**_PHRASE, "count": COUNT, "polarity": SMALL, "tag_id": TEXT},
    "tags": {
        "tag_id": TEXT,
        "name": TEXT,
        "topic_id": TEXT,
        "topic": TEXT,
        "polarity": SMALL,
        "reviews": COUNT,
        "hidden": pa.bool_(),
    },
    "products": {"product_id": TEXT, "name": TEXT, "reviews": COUNT, **_BY_BAND},
    "product_tags": {
        "product_id": TEXT,
        "tag_id": TEXT,
        "name": TEXT,
        "reviews": COUNT,
        "share": REAL,
        **_BY_BAND,
    },
    "product_topics": {
        "product_id": TEXT,
        "topic_id": TEXT,
        "topic": TEXT,
        "positive": COUNT,
        "neutral": COUNT,
        "negative": COUNT,
    },
    "tag_changes": {"tag_id": TEXT, "change": TEXT, "other_tag_id": TEXT},
    "rejects": {"source": TEXT, "row": COUNT, "reason": TEXT},
}

SCHEMAS = {name: pa.schema(columns) for name, columns in _COLUMNS.items()}
