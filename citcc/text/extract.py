"""Finding the mentions in a review."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib import resources
from typing import Any

import pyarrow as pa

from citcc.settings.tags import TagSettings
from citcc.text.clauses import clauses, simplify
from citcc.text.domain import Domain
from citcc.text.lexicon import ASPECT, Lexicon
from citcc.text.paper_rules import paper_phrases
from citcc.text.reader import ShopReader
from citcc.text.segment import make_segmenter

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


class Extractor:
    """A set of frozen words and the rules. It pickles small, and is set up once in a process."""

    def __init__(
        self, words: Domain, settings: TagSettings, extra_phrases: Sequence[str] = ()
    ) -> None:
        events = tuple(sorted(extra_phrases))
        self._recipe = (words.model_dump_json(), settings.preset, settings.segmenter, events)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a review could be read differently."""
        digest = hashlib.sha256(repr(self._recipe).encode())
        package = resources.files("citcc.text")
        for file in sorted([*package.iterdir(), *(package / "words").iterdir()], key=str):
            if file.name.endswith((".py", ".toml")):
                digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    def mentions(self, text: str) -> list[Mention]:
        fields: list[Any] = []
        _reader(*self._recipe).read(text, fields)
        return list(zip(*[iter(fields)] * MENTION.num_fields, strict=True))

    def column(self, texts: pa.Array) -> pa.ListArray:
        """The mentions of each text. A null text has none."""
        read, width = _reader(*self._recipe).read, MENTION.num_fields
        # One flat list: a tuple for each mention would keep the garbage collector busy.
        fields: list[Any] = []
        offsets = [0]
        for text in texts.to_pylist():
            if text:
                read(text, fields)
            offsets.append(len(fields) // width)
        columns = [pa.array(fields[i::width], field.type) for i, field in enumerate(MENTION)]
        mentions = pa.StructArray.from_arrays(columns, fields=list(MENTION))
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), mentions)


class _PaperReader:
    def __init__(self, lexicon: Lexicon, engine: str) -> None:
        self._aspects = {word for word, kind in lexicon.kinds.items() if kind == ASPECT}
        self._tag = make_segmenter(engine, self._aspects).tag

    def read(self, text: str, found: list[Any]) -> None:
        for at, clause in clauses(text):
            for aspect, opinion, *places in paper_phrases(self._tag(simplify(clause)), self._aspects):
                found += clause, at, aspect, opinion, *(at + int(place) for place in places)


@lru_cache(maxsize=2)
def _reader(words: str, preset: str, engine: str, events: tuple[str, ...]) -> ShopReader | _PaperReader:
    lexicon = Lexicon(Domain.model_validate_json(words), events)
    return (_PaperReader if preset == "paper" else ShopReader)(lexicon, engine)
