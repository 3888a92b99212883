"""The `[tags]` table: how phrases are found and grouped."""

from typing import Literal

from pydantic import Field

from citcc.settings.section import Section


class TagSettings(Section):
    preset: Literal["shop", "paper"] = "shop"
    segmenter: Literal["rjieba", "jieba"] = "rjieba"
    # None follows the data, or the paper's 36 and 100 under its preset.
    aspect_clusters: int | None = Field(default=None, ge=1)
    opinion_clusters: int | None = Field(default=None, ge=1)
    sample_reviews: int = Field(default=100_000, ge=1)
    max_phrases: int = Field(default=200_000, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
