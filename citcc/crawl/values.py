"""Cells of any type as strings."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from citcc.crawl.words import WORDS

NULL = pa.scalar(None, pa.string())
_MISSING = pa.array(WORDS["missing"])
_EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits
_SURROGATE = re.compile("[\ud800-\udfff]")


def spell(value: Any) -> str | None:
    """One cell as text: 11600000000.0 is "11600000000", and a list is its items, one a line."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < _EXACT_BELOW else f"{value:.14E}"
    if isinstance(value, list):
        return "\n".join(filter(None, map(spell, value)))
    return None if isinstance(value, dict) else str(value)


def string_array(cells: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(cells, pa.string())
    except (pa.ArrowException, UnicodeError):  # numbers, or an emoji that a shop cut in half
        spelled = map(spell, cells)
        return pa.array([s and _SURROGATE.sub("\ufffd", s) for s in spelled], pa.string())


def strings(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        return column.cast(pa.string())
    if pa.types.is_temporal(kind):
        return column.cast(pa.string())
    if pa.types.is_floating(kind):
        return map_distinct(column.cast(pa.float64()), spell, pa.string())
    return string_array(column.to_pylist())


def is_missing(column: pa.Array) -> pa.Array:
    return pc.is_in(pc.utf8_trim_whitespace(column).fill_null(""), _MISSING)


def labels(column: pa.Array) -> pa.Array:
    """Short values such as ids: trimmed, and null where there is none."""
    column = pc.utf8_trim_whitespace(strings(column))
    return pc.if_else(is_missing(column), NULL, column)


def identifiers(column: pa.Array) -> pa.Array:
    """Ids without what pandas adds (`12.0`) or people add to keep Excel off them (`="12"`)."""
    column = labels(column)
    dressed = r"""^(?:="(\w+)"|'(\d+)|(\d+)\.0+)$"""
    if pc.any(pc.match_substring_regex(column, dressed)).as_py():
        return pc.replace_substring_regex(column, dressed, r"\1\2\3")
    return column


def is_rounded(ids: pa.Array) -> pa.Array:
    """Which ids a spreadsheet turned into the likes of 1.16E+10."""
    return pc.match_substring_regex(ids, r"^\d([.,]\d+)?[eE]\+\d+$").fill_null(False)


def map_distinct(column: pa.Array, convert: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """Apply a Python function once to each distinct value; nulls stay null."""
    coded = column.dictionary_encode()
    return pa.array(map(convert, coded.dictionary.to_pylist()), kind).take(coded.indices)
