"""What each word is and means: the grammar, the opinion lexicon and a domain, joined."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from citcc.text.domain import Domain, shipped_text

# The kinds of word, one letter each so that a clause's shape is a string.
ASPECT, ATTRIBUTE, PRODUCT, BRAND, OPINION, EVENT = "A", "B", "P", "R", "O", "E"
DEGREE, NEGATION, SUPPLY, FILLER, OF, TURN, AND, THAN = "D", "N", "S", "F", "Z", "T", "J", "K"
UNREAL, UNREAL_ENDING, OTHER_PRODUCT, UNKNOWN = "W", "Q", "X", "u"

ABSENT = "没有"  # the opinion in 没送耳机
EXCESS = "偏"  # 有点大 and 太大 become 偏大
MISCELLANY = "其他"  # the aspect of an event that has no topic
WHOLE = "整体"  # the aspect of an opinion on the product itself
PLAIN = {1: "好", 0: "一般", -1: "差"}  # the points of opinions that make no particular one
UNSPECIFIC = (*PLAIN.values(), "高", "低")  # 服务水平高 says no more than 服务好

_GRAMMAR_KINDS = {
    "filler": FILLER,
    "supply": SUPPLY,
    "turn": TURN,
    "conjunction": AND,
    "comparison": THAN,
    "degree": DEGREE,
    "negation": NEGATION,
    "unreal": UNREAL,
    "unreal_ending": UNREAL_ENDING,
    "other_product": OTHER_PRODUCT,
}


class Sense(NamedTuple):
    """What an opinion says. Opinions with one `point` are synonyms, and must-linked."""

    point: str
    sign: int
    opposite: str
    listed: bool = True  # on a line of synonyms, and not alone
    measure: bool = False  # the aspect decides the sign

    def negated(self) -> "Sense":
        if self.sign == 0:
            return Sense(PLAIN[-1], -1, PLAIN[1])
        return self._replace(point=self.opposite, sign=-self.sign, opposite=self.point)


@cache
def grammar() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(shipped_text("grammar"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


class Lexicon:
    """Later entries win: the grammar, general opinions, loose words, then topics."""

    def __init__(self, domain: Domain, events: Iterable[str] = ()) -> None:
        self.kinds = {w: kind for name, kind in _GRAMMAR_KINDS.items() for w in grammar()[name]}
        self.kinds["的"] = OF
        self.senses: dict[str, Sense] = {}
        self.attributes = frozenset(domain.attributes)
        self.implied = dict(domain.implied)
        self.homes: dict[str, str] = {}  # event → the aspect that it belongs to
        self.topics = {aspect: name for name, group in domain.groups().items() for aspect in group}
        self._add_opinions(domain)
        for words, kind in (
            (domain.ignore, UNKNOWN),
            (domain.attributes, ATTRIBUTE),
            (domain.aspects, ASPECT),
            (domain.products, PRODUCT),
            (domain.brands, BRAND),
            (self.topics, ASPECT),
        ):
            self.kinds.update(dict.fromkeys(words, kind))
        self._add_events(domain, events)
        # 卡不卡 and 耐不耐用 ask.
        questions = (f"{w[0]}不{w}" for w in self.senses if len(w) <= 2 and w[0] not in "不没无")
        self.kinds.update(dict.fromkeys(questions, UNREAL))
        # (topic, point) → the sign of the plain praise or complaint that the point stands for.
        self.plain = {
            (name, self.sense(opinion).point): sign
            for name, topic in domain.topics.items()
            for sign, opinions in ((1, topic.good), (-1, topic.bad))
            for opinion in opinions
        }

    def _add_opinions(self, domain: Domain) -> None:
        general = tomllib.loads(shipped_text("opinions"))
        for sign, words in ((1, domain.positive), (-1, domain.negative)):
            self.senses.update({w: Sense(w, sign, f"不{w}", listed=False) for w in words})
        for sign, name in ((1, "praise"), (0, "lukewarm"), (-1, "complaint")):
            plain = Sense(PLAIN[sign], sign, PLAIN[-sign])
            self.senses.update(dict.fromkeys(general[name].split(), plain))
        for line in general["measures"]:
            self._add_line(line, 1, measure=True)
        for line in [*general["synonyms"], *domain.synonyms]:
            self._add_line(line, 1)
        self.kinds.update(dict.fromkeys(self.senses, OPINION))
        self.adverse = frozenset(general["adverse"].split())
        self.senses[ABSENT] = Sense(ABSENT, -1, "有")

    def _add_events(self, domain: Domain, events: Iterable[str]) -> None:
        loose = {word: MISCELLANY for word in events if word not in self.senses} | domain.complaints
        for line, home in loose.items():
            self.homes.update(dict.fromkeys(self._add_line(line, -1, listed=False), home))
        for name, topic in domain.topics.items():
            points = {self.sense(word).point for word in topic.implied}
            self.implied.update({w: name for w, s in self.senses.items() if s.point in points})
            for sign, lines in ((1, topic.praise), (-1, topic.complaints)):
                for line in lines:
                    self.homes.update(dict.fromkeys(self._add_line(line, sign), name))
        self.kinds.update(dict.fromkeys(self.homes, EVENT))

    def _add_line(
        self, line: str, sign: int, listed: bool = True, measure: bool = False
    ) -> list[str]:
        left, _, right = (side.split() for side in line.partition("/"))
        point = left[0] if left else f"不{right[0]}"
        sense = Sense(point, sign, right[0] if right else f"不{point}", listed, measure)
        self.senses.update(dict.fromkeys(left, sense) | dict.fromkeys(right, sense.negated()))
        return left + right

    def split(self, opinion: str) -> tuple[str, str]:
        """An opinion's prefix (不, 没有, 偏 or none) and its head."""
        if opinion not in self.senses:
            for prefix in ("不", ABSENT, EXCESS):
                if opinion.startswith(prefix) and opinion != prefix:
                    return prefix, opinion[len(prefix) :]
        return "", opinion

    def sense(self, opinion: str) -> Sense:
        """An opinion that no list knows is a point of its own, and taken for praise."""
        if sense := self.senses.get(opinion):
            return sense
        prefix, head = self.split(opinion)
        sense = self.senses.get(head) or Sense(head, 1, f"不{head}", listed=False)
        if prefix == EXCESS:
            return sense._replace(sign=-1, point=sense.point if sense.listed else opinion)
        return sense.negated() if prefix else sense

    def is_event(self, opinion: str) -> bool:
        return self.split(opinion)[1] in self.homes

    def home(self, aspect: str, opinion: str) -> str:
        """The aspect that decides a phrase's topic: 电池发热 is about heat, not the battery."""
        return self.homes.get(self.split(opinion)[1], aspect)
