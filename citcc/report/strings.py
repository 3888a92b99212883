"""The words of the page, the sheets and the terminal table, one TOML file for each language."""

import tomllib
from importlib.resources import files
from typing import Any

from citcc.settings.report import Language

TONES = {1: "praise", -1: "complaint", 0: "neutral"}


def load_strings(language: Language) -> dict[str, Any]:
    return tomllib.loads((files("citcc.report") / "assets" / f"{language}.toml").read_text("utf-8"))


def label(product_id: str, name: str) -> str:
    """A product by name, and by id too where that differs: two may share a name."""
    return name if name == product_id else f"{name} ({product_id})"
