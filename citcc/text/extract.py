"""Finding the mentions in a review."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib import resources
from itertools import chain

import pyarrow as pa

from citcc.settings.tags import TagSettings
from citcc.text.atoms import Atoms
from citcc.text.clauses import CLAUSE, blank_markup, simplify
from citcc.text.domain import Domain
from citcc.text.lexicon import ASPECT, Lexicon
from citcc.text.paper_rules import paper_phrases
from citcc.text.rules import Rules, Subject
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

# Aspect (None if not even implied), opinion and offsets in the clause; -1 for an unwritten aspect.
_Phrase = tuple[str | None, str, int, int, int, int]
# A clause's phrases, the aspect that it leaves to the next clause, and whether it is a heading.
_Clause = tuple[tuple[_Phrase, ...], Subject | None, bool]
_NOTHING: _Clause = ((), None, False)
_LONGEST_HEADING = 5

# Short clauses repeat, so their readings are kept; this many take about 60 MB.
_REMEMBERED_CLAUSES, _REMEMBERED_LENGTH = 300_000, 10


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
        found: list[Mention] = []
        _reader(*self._recipe).read(text, found)
        return found

    def column(self, texts: pa.Array) -> pa.ListArray:
        """The mentions of each text. A null text has none."""
        read = _reader(*self._recipe).read
        found: list[Mention] = []
        offsets = [0]
        for text in texts.to_pylist():
            if text:
                read(text, found)
            offsets.append(len(found))
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), pa.array(found, MENTION))


class _Reader:
    def __init__(self, words: str, preset: str, engine: str, events: tuple[str, ...]) -> None:
        self.lexicon = lexicon = Lexicon(Domain.model_validate_json(words), events)
        self.aspects = {word for word, kind in lexicon.kinds.items() if kind == ASPECT}
        self.paper = preset == "paper"
        known = self.aspects if self.paper else lexicon.kinds
        self.segmenter = make_segmenter(engine, ((word, "n") for word in known))
        self.atoms, self.rules = Atoms(lexicon), Rules(lexicon)
        self.seen: dict[str, _Clause] = {}

    def read(self, text: str, found: list[Mention]) -> None:
        """Append the review's mentions to `found`."""
        text, seen = blank_markup(text), self.seen
        # A heading (外形外观：) or a lone aspect lends itself to the opinions that follow.
        lent: Subject | None = None
        lent_until = 0
        for match in CLAUSE.finditer(text):
            clause = match[0]
            reading = seen.get(clause) or self._read_clause(clause)
            if reading is _NOTHING:
                continue
            phrases, waiting, heading = reading
            at = match.start()
            if heading:
                clause = clause[:-1]
            for aspect, opinion, first, last, start, end in phrases:
                if first >= 0:
                    span: tuple[int | None, int | None] = (at + first, at + last)
                elif lent and at <= lent_until and (aspect is None or at <= lent[2] + 2):
                    aspect, span = lent[0], lent[1:]
                else:
                    span = (None, None)
                if aspect:
                    found.append((clause, at, aspect, opinion, *span, at + start, at + end))
            if waiting:
                lent = (waiting[0], at + waiting[1], at + waiting[2])
                lent_until = match.end() + 1
                if heading:
                    line_end = text.find("\n", lent_until, lent_until + 40)
                    lent_until = line_end if line_end > 0 else lent_until + 20
            elif heading or (phrases and phrases[-1][2] >= 0):
                lent = None

    def _read_clause(self, clause: str) -> _Clause:
        plain = simplify(clause)
        if self.paper:
            phrases = paper_phrases(self.segmenter.tag(plain.rstrip(":")), self.aspects)
            reading: _Clause = (tuple(phrases), None, plain[-1] == ":")
        else:
            reading = self._read_by_rules(plain)
        if len(clause) <= _REMEMBERED_LENGTH:
            if len(self.seen) >= _REMEMBERED_CLAUSES:
                self.seen.clear()
            self.seen[clause] = reading
        return reading

    def _read_by_rules(self, clause: str) -> _Clause:
        heading = clause[-1] == ":"
        tokens = self.segmenter.cut(clause[:-1] if heading else clause)
        atoms = list(chain.from_iterable(map(self.atoms.__getitem__, tokens)))
        findings, waiting = self.rules.read(atoms)
        if heading and len(clause) <= _LONGEST_HEADING:
            findings = []
        if waiting and not heading and (findings or waiting[1] > 2):
            waiting = None
        if not (findings or waiting or heading):
            return _NOTHING
        phrases: dict[tuple[str | None, str], _Phrase] = {}
        for subject, opinion, start, end in findings:
            aspect, first, last = subject or (None, -1, -1)
            if first < 0:
                aspect = self._implied(opinion) or aspect
            phrases.setdefault((aspect, opinion), (aspect, opinion, first, last, start, end))
        return tuple(phrases.values()), waiting, heading

    def _implied(self, opinion: str) -> str | None:
        head = self.lexicon.split(opinion)[1]
        return self.lexicon.homes.get(head) or self.lexicon.implied.get(head)


@lru_cache(maxsize=2)
def _reader(words: str, preset: str, engine: str, events: tuple[str, ...]) -> _Reader:
    return _Reader(words, preset, engine, events)
