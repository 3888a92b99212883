"""The phrase rules: one left-to-right reading of a clause's atoms.

A clause's shape has one letter for each atom (see `lexicon`): 屏幕/也/不/太/清晰 is AFNDO.
"""

import re
from collections.abc import Sequence

from citcc.text import lexicon as kinds
from citcc.text.atoms import Atom
from citcc.text.lexicon import ABSENT, EXCESS, PLAIN, WHOLE, Lexicon, grammar

Subject = tuple[str, int, int]  # aspect, start, end
# The subject (None if the clause names none), the opinion, its start and its end.
Finding = tuple[Subject | None, str, int, int]

# How many unknown words may part an opinion from its aspect, and from its negation.
_REACH, _NEGATION_REACH = 3, 2

_WORTH_READING = re.compile("[OEA]")
_OPINION_AHEAD = re.compile("[ABZJ]*[FDNT]*[OE]")
_ASPECT_AHEAD = re.compile("(?:F*Z|F?)P?A")
_NOTHING_AHEAD = re.compile("[FZS]*(?:$|[TJ])")
_MEASURE_AHEAD = re.compile("[FZBDNT]*O")
_ENDS_A_WORD = re.compile("$|[^uBP]")
_ENDS_THE_CLAUSE = re.compile("[FZ]*$")
_OF_THE_PRODUCT = re.compile("ZP")


class Rules:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.words = grammar()

    def read(self, atoms: Sequence[Atom]) -> tuple[list[Finding], Subject | None]:
        """A clause's opinions, and its last aspect if that still waits for one."""
        shape = "".join([kind for kind, _ in atoms])
        if not _WORTH_READING.search(shape) or kinds.UNREAL_ENDING in shape[-2:]:
            return [], None
        reading = _Reading(self, atoms, shape)
        reading.run()
        waiting = reading.subjects[-1] if reading.subjects and not reading.served else None
        return reading.found, waiting if reading.gap == 0 else None


class _Reading:
    """The state of one clause as it is read."""

    def __init__(self, rules: Rules, atoms: Sequence[Atom], shape: str) -> None:
        self.lexicon, self.words, self.atoms, self.shape = rules.lexicon, rules.words, atoms, shape
        self.found: list[Finding] = []
        self.subjects: list[Subject] = []
        self.served = False  # the subjects have had an opinion
        self.gap = 0  # unknown words since the subjects or their last opinion
        self.comparing = False
        self.skip_to = 0
        self.product_at = -1
        self._reset_modifiers()

    def _reset_modifiers(self) -> None:
        self.negated = self.lacking = False
        self.negation = self.degree = ""
        self.negation_start = self.negation_gap = 0

    def run(self) -> None:
        end = 0
        for i, (kind, word) in enumerate(self.atoms):
            start, end = end, end + len(word)
            if kind in "FZ" or i < self.skip_to:
                continue
            if kind == kinds.DEGREE:
                self.degree = word if self.degree not in self.words["excess"] else self.degree
            elif kind == kinds.OPINION:
                self._opinion(i, word, start, end)
            elif kind in "AB":
                self._aspect(i, word, start, end)
            elif kind == kinds.EVENT:
                self._event(i, word, start, end)
            elif kind in "NS":
                self._negation(i, word, start, end)
            elif kind in "TJ":
                self._reset_modifiers()
            elif kind == kinds.THAN:
                self.comparing = True
            elif kind == kinds.UNREAL or self._is_other_product(i):
                self.subjects = []
                return
            elif kind == kinds.PRODUCT:
                self.product_at = -1 if self.comparing else i
                if self.served or self.gap:
                    self.subjects = []
            elif (self.degree or self.negated) and self._is_new_opinion(i, word):
                self._new_opinion(word, start, end)
            else:
                self._unknown()

    def _is_new_opinion(self, i: int, word: str) -> bool:
        """An unknown word that closes a clause such as 屏幕很… or 空调不… is an opinion too."""
        if not self.subjects or self.served or self.gap or self.negation_gap and self.negated:
            return False
        cued = self.degree in self.words["strong_degree"] or self.degree in self.words["excess"]
        return (
            (cued or self.negation in self.words["refusal"])
            and 1 < len(word) <= 4
            and word not in self.words["no_opinion"]
            and word >= "一"
            and _ENDS_THE_CLAUSE.match(self.shape, i + 1) is not None
        )

    def _new_opinion(self, word: str, start: int, end: int) -> None:
        if self.negated:
            self._emit(self._normalised(word, "不"), self.negation_start, end)
        else:
            too = self.degree == "太" or self.degree in self.words["excess"]
            self._emit(EXCESS + word if too else word, start, end)

    def _unknown(self) -> None:
        self.gap += not self.comparing
        self.degree = ""
        self.negation_gap += 1
        if self.negation_gap > _NEGATION_REACH:
            self._reset_modifiers()

    def _is_other_product(self, i: int) -> bool:
        """以前的手机… and 还是苹果的… speak of another; 比以前的… and 不如苹果… of this one."""
        if self.comparing or self.negated or kinds.AND in self.shape[max(i - 1, 0) : i]:
            return False
        kind = self.shape[i]
        before = self.atoms[i - 1][1] if i else ""
        if kind in "PR" and before in self.words["earlier"]:
            return True
        return kind == kinds.OTHER_PRODUCT or (kind == kinds.BRAND and before == "还是")

    def _negation(self, i: int, word: str, start: int, end: int) -> None:
        if self.shape[i] == kinds.SUPPLY:
            if not self.negated:
                return self._unknown()
            self.lacking = True
        else:
            if not self.negation:
                self.negation_start = start
            self.negated, self.negation, self.negation_gap = not self.negated, word, 0
            self.lacking = self.negated and word in self.words["lack"]
        waiting = self.subjects and not self.served and self.gap <= 1
        if waiting and self.lacking and _NOTHING_AHEAD.match(self.shape, i + 1):  # 赠品没给
            self._emit(ABSENT, self.negation_start, end)
        elif waiting and word == "不够" and _NOTHING_AHEAD.match(self.shape, i + 1):
            self._emit("不够用", start, end)

    def _aspect(self, i: int, word: str, start: int, end: int) -> None:
        waiting = bool(self.subjects) and not self.served
        before = self.shape[i - 1] if i else ""
        if waiting and self.gap <= 1 and before != kinds.AND and self._takes_owner(word):
            owner, first, last = self.subjects[-1]  # 物流速度 is about 物流
            self.subjects[-1] = (owner, first, end if start - last <= 1 else last)
        elif self.shape[i] == kinds.ATTRIBUTE:
            if self.served:
                self._unknown()
            return
        elif waiting and self.gap == 0 and (before == kinds.AND or self._both(i)):
            self.subjects.append((word, start, end))
        else:
            self.subjects = [(word, start, end)]
        self.served, self.gap, self.comparing = False, 0, self.comparing and waiting
        if _OPINION_AHEAD.match(self.shape, i + 1):
            if self.shape[i + 1] in "DF":  # 没有耳机很不方便 does not negate the opinion
                self._absent(start)
                self._reset_modifiers()
        elif self.shape[i + 1 : i + 2] != kinds.ASPECT:
            self._absent(start)
            self._reset_modifiers()

    def _takes_owner(self, word: str) -> bool:
        """快递服务 is about delivery, but 餐厅服务 is about service and not the restaurant."""
        if word in self.words["conduct"]:
            return self.subjects[-1][0] in self.lexicon.topics
        return word in self.lexicon.attributes

    def _absent(self, start: int) -> None:
        if self.lacking and self.negation_gap <= 1:
            self._emit(ABSENT, self.negation_start, start)

    def _both(self, i: int) -> bool:
        """外观手感都好 has two aspects; 屏幕分辨率高 has one, the last."""
        following = [word for _, word in self.atoms[i + 1 : i + 3]]
        return self.shape[i - 1] == kinds.ASPECT and ("都" in following or "都是" in following)

    def _opinion(self, i: int, word: str, start: int, end: int) -> None:
        shape, sense = self.shape, self.lexicon.senses[word]
        after = shape[i + 1 : i + 2]
        if word in ("好", "老", "异常", "严重") and after in ("O", "E"):  # 好漂亮 is "so pretty"
            self.degree = word
            return
        if self.served and not self.gap and shape[i - 2 : i] in ("OZ", "OF", "EZ", "EF"):
            if self.atoms[i - 1][1] in "的得" and sense.point in PLAIN.values():  # 快得不行
                return None
        marked = self.degree or (self.negated and not self.negation_gap)
        # 大 and 可以 are opinions at the end of a phrase, and seldom in the middle of one.
        if (len(word) == 1 or word == "可以") and not marked:
            if not _ENDS_A_WORD.match(shape, i + 1) or self.gap > 1 or after == kinds.SUPPLY:
                return self._unknown()
            if word == "可以" and not _NOTHING_AHEAD.match(shape, i + 1):
                return self._unknown()
        if word in ("可以", "好") and i and self.atoms[i - 1][1] in ("还", "还算"):
            word = "还可以"
        is_noun = self.lacking and sense.point == "有问题"  # 没有故障
        opinion = self._normalised(word, ABSENT if is_noun else "不")
        too = self.degree in self.words["excess"] or (
            self.degree == "太" and word in self.words["overdone"]
        )
        if too and sense.measure and sense.sign > 0 and not self.negated:
            opinion = EXCESS + word
        start = self.negation_start if self.negated else start
        near = self.subjects and self.gap <= (0 if self.served else _REACH)
        noun = _ASPECT_AHEAD.match(shape, i + 1)
        # 很漂亮的外观: the noun that follows, unless it has an opinion of its own.
        if noun and (not near or self.served or kinds.OF in noun[0]):
            at = noun.end() - 1
            if not (marked or near) and (sense.sign < 0 or _OPINION_AHEAD.match(shape, at + 1)):
                return self._unknown()  # 小屏 and 豪华房间 name a kind of thing
            if not _OPINION_AHEAD.match(shape, at + 1) and (kinds.OF in noun[0] or not near):
                first = end + sum(len(word) for _, word in self.atoms[i + 1 : at])
                aspect = self.atoms[at][1]
                self.subjects, self.skip_to = [(aspect, first, first + len(aspect))], at + 1
                return self._emit(opinion, start, end)
        # 屏幕清晰很满意: plain praise after a point is about the purchase.
        if not near or (self.served and sense.point == PLAIN[sense.sign]):
            self.subjects = []
            lone = len(word) == 1 and len(shape) > 2 and after not in ("F", "Z")
            if not marked and (lone or not _ENDS_A_WORD.match(shape, i + 1)):
                return self._unknown()
            if sense.point not in PLAIN.values() and self._of_the_product(i, word):
                self.subjects = [(WHOLE, -1, -1)]
        self._emit(opinion, start, end)

    def _of_the_product(self, i: int, word: str) -> bool:
        """酒店很旧, or 很旧的酒店."""
        before = self.product_at >= 0 and not self.shape[self.product_at + 1 : i].strip("FDNT")
        after = _OF_THE_PRODUCT.match(self.shape, i + 1) is not None
        return (before or after) and word not in self.words["needs_aspect"]

    def _event(self, i: int, word: str, start: int, end: int) -> None:
        shape = self.shape
        if len(word) == 1 and not self.degree and not self.negated:
            # 卡 is "lags" in 很卡 and 玩游戏卡, and "card" in 双卡 and 卡槽.
            before = shape[i - 1] if i else kinds.FILLER
            following = self.atoms[i + 1][1] if i + 1 < len(shape) else ""
            verbal = following in ("了", "得") or (following == "的" and shape[i + 2 : i + 3] != "A")
            if not verbal and (before not in "FTAP" or not _ENDS_A_WORD.match(shape, i + 1)):
                return self._unknown()
        start = self.negation_start if self.negated else start
        if self.lexicon.senses[word].sign < 0 and (ahead := _MEASURE_AHEAD.match(shape, i + 1)):
            measure = self.atoms[ahead.end() - 1][1]
            denied = ahead[0].count(kinds.NEGATION) % 2 == 1
            sense = self.lexicon.senses[measure]
            mild = measure in self.words["little"] or sense.point in (PLAIN[1], PLAIN[0])
            much = measure in self.words["much"]
            if much or mild:  # 发热不严重, 耗电少
                self.negated ^= much == denied
                self.skip_to = ahead.end()
                end += sum(len(word) for _, word in self.atoms[i + 1 : ahead.end()])
        if self.gap > 1 or self.served:
            self.subjects = []
        self._emit(self._normalised(word, ABSENT if self.lacking else "不"), start, end)

    def _normalised(self, word: str, negation: str) -> str:
        """The head with its negation, or nothing for the likes of 不是不错."""
        if not self.negated:
            return word
        if word[0] == "有":
            return f"没{word}"
        return "" if word[0] in "不没无" else negation + word

    def _emit(self, opinion: str, start: int, end: int) -> None:
        if opinion:
            for subject in self.subjects or [None]:
                self.found.append((subject, opinion, start, end))
        self.served, self.gap, self.comparing = True, 0, False
        self._reset_modifiers()
