"""The catalogue: a CSV file that names products and rolls several ids into one."""

import csv
import io
from dataclasses import dataclass

from citcc.errors import InputError


@dataclass(frozen=True)
class Catalogue:
    names: dict[str, str]
    merges: dict[str, str]  # an id in the crawl -> the id that its reviews count under


def parse_catalogue(text: str, source: str) -> Catalogue:
    names: dict[str, str] = {}
    merges: dict[str, str] = {}
    for line, row in _rows(text, source):
        product = row["product_id"]
        if not product:
            raise InputError(f"{source}, line {line}: product_id is empty; fill it or drop the row")
        for column, known in (("name", names), ("merge_into", merges)):
            value = row.get(column)
            if value and known.setdefault(product, value) != value:
                raise InputError(
                    f"{source}, line {line}: {product} has a second {column}; keep only one"
                )
    merges = {product: target for product, target in merges.items() if product != target}
    for product, target in merges.items():
        if target in merges:
            raise InputError(
                f"{source}: {product} merges into {target}, which merges into {merges[target]}; "
                "give each id its final product"
            )
        if product in names:  # a merged product with no name of its own takes its first member's
            names.setdefault(target, names[product])
    return Catalogue(names, merges)


def _rows(text: str, source: str) -> list[tuple[int, dict[str, str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{source}, line {reader.line_num}: not valid CSV: {error}") from None
    (_, header), *lines = [(line, cells) for line, cells in lines if any(cells)] or [(0, [])]
    if "product_id" not in header or not {"name", "merge_into"} & set(header):
        raise InputError(
            f"{source}: a catalogue's first line names the columns product_id, and name or "
            "merge_into or both"
        )
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise InputError(f"{source}, line {line}: too many cells; quote a name with a comma")
    return [
        (line, dict(zip(header, cells + [""] * len(header), strict=False))) for line, cells in lines
    ]
