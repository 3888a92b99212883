"""From a segmenter's tokens to the words that the lexicon knows."""

import re

from citcc.text.lexicon import ASPECT, EVENT, OPINION, PRODUCT, UNKNOWN, Lexicon

Atom = tuple[str, str]  # kind, word

_LONGEST_WORD = 8
_MOST_TOKENS = 500_000
_CONTENT = ASPECT + OPINION + EVENT + PRODUCT
# Two characters are split only where they read as a phrase: 很快, 不大, 屏大, 快了, but not 大多.
_PAIR = re.compile("[DNF][OE]|AO|[OE]Z|N[SD]|[DFTN][DFN]")


class Atoms(dict[str, tuple[Atom, ...]]):
    """Token → atoms, worked out on first sight. jieba's dictionary holds 价格便宜 as one word."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.kinds = lexicon.kinds

    def __missing__(self, token: str) -> tuple[Atom, ...]:
        if len(self) > _MOST_TOKENS:
            self.clear()
        atoms = self[token] = self._split(token)
        return atoms

    def _split(self, token: str) -> tuple[Atom, ...]:
        if token in self.kinds:
            return ((self.kinds[token], token),)
        whole = ((UNKNOWN, token),)
        if token.isascii():
            return whole
        parts = self._longest_matches(token)
        shape = "".join(kind for kind, _ in parts)
        if len(token) == 2:
            doubled = token[0] == token[1] and shape == OPINION * 2
            trailed = shape[0] in OPINION + EVENT and token[1] in "了啊呀哦啦吧呢得"
            return parts if doubled or trailed or _PAIR.fullmatch(shape) else whole
        if UNKNOWN not in shape or any(k in _CONTENT and len(word) > 1 for k, word in parts):
            return parts
        return whole

    def _longest_matches(self, token: str) -> tuple[Atom, ...]:
        parts, start = [], 0
        while start < len(token):
            ends = range(min(len(token), start + _LONGEST_WORD), start, -1)
            end = next((end for end in ends if token[start:end] in self.kinds), start + 1)
            parts.append((self.kinds.get(token[start:end], UNKNOWN), token[start:end]))
            start = end
        return tuple(parts)
