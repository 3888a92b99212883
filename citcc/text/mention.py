"""One use of a phrase, as extraction finds it. An implied aspect has no offsets."""

import pyarrow as pa

Mention = tuple[str, int, str, str, int | None, int | None, int, int]
MENTION = pa.struct(
    [
        ("clause", pa.string()),
        ("clause_start", pa.int32()),
        ("aspect", pa.string()),
        ("opinion", pa.string()),
        ("aspect_start", pa.int32()),
        ("aspect_end", pa.int32()),
        ("opinion_start", pa.int32()),
        ("opinion_end", pa.int32()),
    ]
)
