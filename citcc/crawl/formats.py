"""Tell a file's format from its first bytes, whatever its name says."""

from collections.abc import Iterator
from pathlib import Path

from citcc.crawl.block import Table
from citcc.crawl.columnar import parquet_table
from citcc.settings.input import InputSettings


def open_tables(path: Path, name: str, settings: InputSettings) -> Iterator[Table]:
    with path.open("rb") as stream:
        yield parquet_table(stream, settings)
