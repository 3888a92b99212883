"""Reading a published run, without Spark."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import fs

from citcc.errors import InputError

FORMAT_VERSION = 1
CURRENT, RUNS, MANIFEST, MODEL, REPORT = (
    "CURRENT",
    "runs",
    "manifest.json",
    "model.json",
    "report.html",
)


@dataclass(frozen=True)
class Run:
    """One folder under `runs/`."""

    files: fs.FileSystem
    folder: str

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return parse_manifest(self.text(MANIFEST), f"{self.folder}/{MANIFEST}")

    def text(self, name: str) -> str:
        return _read(self.files, f"{self.folder}/{name}")

    def table(self, name: str, where: pc.Expression | None = None) -> pa.Table:
        return pq.read_table(f"{self.folder}/{name}", filesystem=self.files, filters=where)


def open_run(output: str | Path, run_id: str | None = None) -> Run:
    """The current run of an output folder or URI, or the one named."""
    try:
        uri = str(output) if "://" in str(output) else Path(output).resolve()
        files, root = fs.FileSystem.from_uri(uri)
        run_id = run_id or _read(files, f"{root}/{CURRENT}").strip()
        run = Run(files, f"{root}/{RUNS}/{run_id}")
        _ = run.manifest
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(f"{output} holds no published run that can be read: {error}") from None
    return run


def parse_manifest(text: str | bytes, source: str) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(text)
        later = manifest["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{source} is damaged; `citcc rollback DIR RUN` picks another run"
        ) from None
    if later:
        raise InputError(f"{source} was written by a later citcc; upgrade to read it")
    return manifest


def _read(files: fs.FileSystem, path: str) -> str:
    with files.open_input_stream(path) as stream:
        return str(stream.read().decode())
