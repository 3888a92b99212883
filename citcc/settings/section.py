"""What every table of a settings, domain or curation file has in common."""

import tomllib
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from citcc.errors import InputError


class Section(BaseModel):
    """A frozen table that refuses keys it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def from_values(cls, values: dict[str, Any], source: str) -> Self:
        """Validate `values`; an error names `source` and each key at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [
                ": ".join(filter(None, [".".join(map(str, fault["loc"])), _reason(fault)]))
                for fault in error.errors()
            ]
            raise InputError(f"{source}: {'; '.join(faults)}") from None

    @classmethod
    def from_toml(cls, text: str, source: str) -> Self:
        return cls.from_values(parse_toml(text, source), source)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None


def _reason(fault: Any) -> str:
    if fault["type"] == "extra_forbidden":
        return "unknown key"
    return str(fault["msg"]).removeprefix("Value error, ")
