"""All that the phrase rules may know of a word.

The rules see roles and never words, so 屏幕很清晰 and 电池挺耐用 are one case to them, read once.
"""

from typing import NamedTuple

from citcc.text import lexicon as kinds
from citcc.text.lexicon import PLAIN, Lexicon, grammar


class Role(NamedTuple):
    kind: str
    traits: frozenset[str] = frozenset()


# For each kind, the grammar's lists that make a difference to it.
_LISTS = {
    kinds.DEGREE: ("excess", "strong_degree", "too"),
    kinds.NEGATION: ("lack", "refusal", "not_enough"),
    kinds.FILLER: ("both", "still", "rather", "verbal", "so_much"),
    kinds.OF: ("so_much",),
    kinds.ASPECT: ("conduct",),
    kinds.OPINION: ("intensifier", "passable", "modal", "overdone", "much", "little", "needs_aspect"),
    kinds.UNKNOWN: ("earlier",),
}


def role_of(kind: str, word: str, lexicon: Lexicon) -> Role:
    lists = grammar()
    traits = {name: word in lists[name] for name in _LISTS.get(kind, ())}
    if kind == kinds.UNKNOWN:
        is_word = 1 < len(word) <= 4 and word.isalpha() and not word.isascii()
        traits["may_be_opinion"] = is_word and word not in lists["no_opinion"]
    elif kind in (kinds.ASPECT, kinds.ATTRIBUTE):
        traits |= {"attribute": word in lexicon.attributes, "listed": word in lexicon.topics}
    elif kind in (kinds.OPINION, kinds.EVENT):
        sense = lexicon.senses[word]
        traits |= {
            "short": len(word) == 1,
            "complaint": sense.sign < 0,
            "plain": sense.point in PLAIN.values(),
            "measure": sense.measure and sense.sign > 0,
            "fault": sense.point == "有问题",
            "negative_form": word[0] in "不没无",
            "having_form": word[0] == "有",
        }
    return Role(kind, frozenset(name for name, holds in traits.items() if holds))
