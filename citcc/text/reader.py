"""Reading a whole review by the phrase rules, fast.

Each character gets a byte: the code of its word's role, or 0 inside a word. Without the zeros
that is the review's shape, from which one pattern cuts the stretches worth reading. Few stretches
are new, so nearly all the work on a review is done by the segmenter and by C.
"""

import re
from itertools import compress, count
from typing import Any

from citcc.text import rules
from citcc.text.atoms import split_token
from citcc.text.clauses import CLAUSE, LONGEST_CLAUSE, blank_markup, simplify
from citcc.text.lexicon import UNKNOWN, WHOLE, Lexicon
from citcc.text.roles import Role, role_of
from citcc.text.segment import make_segmenter

_STOP = 1
# Words that mean nothing alone take codes from 2, and all others from 64.
_GLUE_KINDS, _FIRST_CORE_CODE = "uFZTJS", 64
_STRETCH = re.compile(
    b"[\x02-\x3f]?[\x40-\xff](?:[\x02-\x3f]{0,5}[\x40-\xff]){0,60}[\x02-\x3f]{0,3}\x01?"
)
_HEADING_ENDS = re.compile("[\n:]|$")
_LONGEST_HEADING, _HEADING_REACH = 4, 40
# Each of the two memories takes about 60 MB when full.
_MOST_REMEMBERED = 250_000

# Each finding as plain integers (aspect start and end, prefix, head, opinion start and end), and
# the places of an aspect left waiting. No aspect is -2, and the product itself -1.
_Reading = tuple[tuple[tuple[int, int, str, int, int, int], ...], tuple[int, int] | None]
_NOTHING: _Reading = ((), None)
_UNWRITTEN: Any = (None, None)


class _Codes(dict[str, bytes]):
    """Token → a byte for each of its characters."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.roles: dict[int, Role] = {}
        self._codes: dict[Role, int] = {}

    def __missing__(self, token: str) -> bytes:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if CLAUSE.fullmatch(token) and not token.endswith(":"):
            atoms = split_token(token, self.lexicon.kinds)
            codes = b"".join(self._code(*atom).ljust(len(atom[1]), b"\0") for atom in atoms)
        else:
            codes = bytes([_STOP]) * len(token)
        self[token] = codes
        return codes

    def _code(self, kind: str, word: str) -> bytes:
        role = role_of(kind, word, self.lexicon)
        if role not in self._codes:
            first = _STOP + 1 if kind in _GLUE_KINDS else _FIRST_CORE_CODE
            code = self._codes[role] = next(c for c in count(first) if c not in self.roles)
            self.roles[code] = role
        return bytes([self._codes[role]])


class _Readings(dict[bytes, _Reading]):
    """Stretch → what the rules find in it."""

    def __init__(self, roles: dict[int, Role]) -> None:
        super().__init__()
        self.roles = roles

    def __missing__(self, stretch: bytes) -> _Reading:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        roles = [self.roles[code] for code in stretch if code != _STOP]
        if stretch[-1] != _STOP:
            roles.append(Role(UNKNOWN))  # the clause goes on
        findings, waiting = rules.read(roles)
        reading = _NOTHING
        if findings:
            reading = tuple([(*(finding.subject or (-2, -2)), *finding[1:]) for finding in findings]), None
        elif waiting and roles[0].kind != UNKNOWN:
            reading = (), (waiting.start, waiting.end)
        self[stretch] = reading
        return reading


class ShopReader:
    def __init__(self, lexicon: Lexicon, engine: str) -> None:
        self._cut = make_segmenter(engine, lexicon.kinds).cut
        self._codes = _Codes(lexicon)
        self._readings = _Readings(self._codes.roles)
        self._implied = lexicon.implied | lexicon.homes

    def read(self, text: str, found: list[Any]) -> None:
        """Append the fields of each mention to `found`."""
        text = blank_markup(text)
        plain = simplify(text) + "\n"
        codes = b"".join(map(self._codes.__getitem__, self._cut(plain)))
        places = list(compress(count(), codes))
        readings = self._readings
        # A heading (外形外观：) or a lone aspect lends itself to the opinions that follow.
        lent, lent_start, lent_end, lent_from, lent_until = "", 0, 0, 0, -1
        for stretch in _STRETCH.finditer(codes.replace(b"\0", b"")):
            reading = readings[stretch[0]]
            if reading is _NOTHING:
                continue
            at = stretch.start()
            findings, waiting = reading
            if waiting:
                lent_start, lent_end = places[at + waiting[0]], places[at + waiting[1]]
                lent = plain[lent_start : places[at + waiting[0] + 1]]
                lent_from = lent_until = places[stretch.end() - 1] + 2
                if plain[lent_from - 2] == ":":
                    end = _HEADING_ENDS.search(plain, lent_from, lent_from + _HEADING_REACH)
                    lent_until = end.start() if end else lent_from
                continue
            left, right = places[at], places[stretch.end() - 1]
            start = codes.rfind(_STOP, left - LONGEST_CLAUSE if left > LONGEST_CLAUSE else 0, left) + 1
            if not start and left > LONGEST_CLAUSE:
                start = left
            stop = codes.find(_STOP, right, right + LONGEST_CLAUSE)
            if stop < 0:
                stop = places[stretch.end()]
            if stop - start <= _LONGEST_HEADING and plain[stop] == ":":  # 不足：
                continue
            clause, last_aspect, last_opinion = text[start:stop], "", ""
            for first, last, prefix, head, begin, end_at in findings:
                word = plain[places[at + head] : places[at + head + 1]] if head >= 0 else ""
                if first >= 0:
                    first, last, end_of_word = places[at + first], places[at + last], at + first + 1
                    aspect, span, lent_until = plain[first : places[end_of_word]], (first, last), -1
                else:
                    aspect, span = self._implied.get(word, WHOLE if first == -1 else ""), _UNWRITTEN
                    if start <= lent_until and (start <= lent_from or aspect in ("", WHOLE)):
                        aspect, span = lent, (lent_start, lent_end)
                opinion = prefix + word
                if aspect and (opinion != last_opinion or aspect != last_aspect):
                    found += clause, start, aspect, opinion, *span
                    found += places[at + begin], places[at + end_at]
                    last_aspect, last_opinion = aspect, opinion
