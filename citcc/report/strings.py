"""The words of the page, the sheets and the terminal table, one TOML file for each language."""

import tomllib
from importlib.resources import files
from typing import Any

from citcc.settings.report import Language


def load_strings(language: Language) -> dict[str, Any]:
    return tomllib.loads((files("citcc.report") / "assets" / f"{language}.toml").read_text("utf-8"))
