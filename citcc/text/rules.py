"""The phrase rules: one left-to-right reading of a stretch of a clause.

Its shape has one letter for the kind of each word (see `lexicon`): 屏幕/也/不/太/清晰 is AFNDO.
Places are counted in words, the end excluded.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citcc.text import lexicon as kinds
from citcc.text.lexicon import ABSENT, EXCESS
from citcc.text.roles import Role


class Subject(NamedTuple):
    """An aspect word, and the end of the attributes that follow it."""

    start: int
    end: int


class Finding(NamedTuple):
    """An opinion is `prefix` and the word at `head`, or `prefix` alone if `head` is -1."""

    subject: Subject | None
    prefix: str
    head: int
    start: int
    end: int


THE_PRODUCT = Subject(-1, -1)

# How many unknown words may part an opinion from its aspect, and from its negation.
_REACH, _NEGATION_REACH = 3, 2

_OPINION_AHEAD = re.compile("[ABZJ]*[FDNT]*[OE]")
_ASPECT_AHEAD = re.compile("(?:F*Z|F?)P?A")
_NOTHING_AHEAD = re.compile("[FZS]*(?:$|[TJ])")
_MEASURE_AHEAD = re.compile("[FZBDNT]*O")
_ENDS_A_WORD = re.compile("$|[^uBP]")
_ENDS_THE_CLAUSE = re.compile("[FZ]*$")
_NONE: frozenset[str] = frozenset()


def read(roles: Sequence[Role]) -> tuple[list[Finding], Subject | None]:
    """The opinions, and the last aspect if that still waits for one."""
    reading = _Reading(roles)
    if kinds.UNREAL_ENDING in reading.shape[-2:]:
        return [], None
    reading.run()
    return reading.found, reading.subjects[-1] if reading.waiting and not reading.gap else None


class _Reading:
    def __init__(self, roles: Sequence[Role]) -> None:
        self.shape = "".join([role.kind for role in roles])
        # One more at the end, which is also what looking back from the first word finds.
        self.traits = [*[role.traits for role in roles], _NONE]
        self.found: list[Finding] = []
        self.subjects: list[Subject] = []
        self.waiting = False  # the subjects have had no opinion yet
        self.gap = 0  # unknown words since the subjects or their last opinion
        self.comparing = False
        self.skip_to = 0
        self.product_at = -1
        self._reset_modifiers()

    def _reset_modifiers(self) -> None:
        self.negated = self.lacking = False
        self.degree: frozenset[str] | None = None
        self.negation_at, self.negation_gap = -1, 0

    def run(self) -> None:
        for i, kind in enumerate(self.shape):
            if kind in "FZ" or i < self.skip_to:
                continue
            if kind == kinds.OPINION:
                self._opinion(i)
            elif kind in "AB":
                self._aspect(i)
            elif kind == kinds.DEGREE:
                self.degree = self.traits[i] | (self.degree or _NONE)
            elif kind == kinds.EVENT:
                self._event(i)
            elif kind in "NS":
                self._negation(i)
            elif kind in "TJ":
                self._reset_modifiers()
            elif kind == kinds.THAN:
                self.comparing = True
            elif kind == kinds.UNREAL or (kind in "XPR" and self._is_other_product(i)):
                self.waiting = False
                return
            elif kind == kinds.PRODUCT:
                self.product_at = -1 if self.comparing else i
                if self.gap or not self.waiting:
                    self._drop_subjects()
            elif self.waiting and self._is_new_opinion(i):
                self._emit("不" if self.negated else EXCESS if self._is_excess(True) else "", i)
            else:
                self._unknown()

    def _unknown(self) -> None:
        self.gap += not self.comparing
        self.degree = None
        self.negation_gap += 1
        if self.negation_gap > _NEGATION_REACH:
            self._reset_modifiers()

    def _drop_subjects(self) -> None:
        self.subjects, self.waiting = [], False

    def _is_other_product(self, i: int) -> bool:
        """以前的手机… and 还是苹果的… speak of another; 比以前的… and 不如苹果… of this one."""
        if self.comparing or self.negated or self.shape[i - 1 : i] == kinds.AND:
            return False
        kind, before = self.shape[i], self.traits[i - 1]
        rival = kind == kinds.BRAND and "rather" in before
        return kind == kinds.OTHER_PRODUCT or "earlier" in before or rival

    def _is_new_opinion(self, i: int) -> bool:
        """An unknown word that closes a clause such as 屏幕很… or 空调不… is an opinion too."""
        if self.gap or "may_be_opinion" not in self.traits[i]:
            return False
        cued = self.degree or (self.negated and "refusal" in self.traits[self.negation_at])
        return bool(cued and _ENDS_THE_CLAUSE.match(self.shape, i + 1))

    def _is_excess(self, can_be_overdone: bool) -> bool:
        degree = self.degree or _NONE
        return "excess" in degree or (can_be_overdone and "too" in degree)

    def _negation(self, i: int) -> None:
        if self.shape[i] == kinds.NEGATION:
            self.negation_at = i if self.negation_at < 0 else self.negation_at
            self.negated, self.negation_gap = not self.negated, 0
            self.lacking = self.negated and "lack" in self.traits[i]
        elif self.negated:
            self.lacking = True
        else:
            return self._unknown()
        if self.waiting and self.gap <= 1 and _NOTHING_AHEAD.match(self.shape, i + 1):
            if self.lacking:  # 赠品没给
                self._emit(ABSENT, -1, i + 1)
            elif "not_enough" in self.traits[i]:
                self._emit("不够用", -1, i + 1)

    def _aspect(self, i: int) -> None:
        shape, waiting = self.shape, self.waiting
        after_and = shape[i - 1 : i] == kinds.AND
        if waiting and self.gap <= 1 and not after_and and self._takes_owner(i):
            if i - self.subjects[-1].end <= 1:  # 物流速度 is about 物流
                self.subjects[-1] = Subject(self.subjects[-1].start, i + 1)
        elif shape[i] == kinds.ATTRIBUTE:
            return self._unknown() if self.subjects and not waiting else None
        elif waiting and not self.gap and (after_and or self._is_one_of_two(i)):
            self.subjects.append(Subject(i, i + 1))
        else:
            self.subjects = [Subject(i, i + 1)]
        self.waiting, self.gap, self.comparing = True, 0, self.comparing and waiting
        # A negation reaches over the aspect in 没有质量问题, but not in 没有耳机很不方便.
        after = shape[i + 1 : i + 2]
        if after in ("D", "F") if _OPINION_AHEAD.match(shape, i + 1) else after != kinds.ASPECT:
            if self.lacking and self.negation_gap <= 1:
                self._emit(ABSENT, -1, i)
            self._reset_modifiers()

    def _takes_owner(self, i: int) -> bool:
        """快递服务 is about delivery, but 餐厅服务 is about service and not the restaurant."""
        if "conduct" in self.traits[i]:
            return "listed" in self.traits[self.subjects[-1].start]
        return "attribute" in self.traits[i]

    def _is_one_of_two(self, i: int) -> bool:
        """外观手感都好 has two aspects; 屏幕分辨率高 has one, the last."""
        both = any("both" in traits for traits in self.traits[i + 1 : i + 3])
        return both and self.shape[i - 1] == kinds.ASPECT

    def _opinion(self, i: int) -> None:
        shape, traits = self.shape, self.traits[i]
        after = shape[i + 1 : i + 2]
        if "intensifier" in traits and after in ("O", "E"):  # 好漂亮 is "so pretty"
            self.degree = self.degree or _NONE
            return None
        follows_opinion = bool(self.found) and self.found[-1].end == i - 1
        if follows_opinion and "plain" in traits and "so_much" in self.traits[i - 1]:  # 快得不行
            return None
        marked = self.degree is not None or (self.negated and not self.negation_gap)
        ends_a_word = _ENDS_A_WORD.match(shape, i + 1)
        # 大 and 可以 are opinions at the end of a phrase, and seldom in the middle of one.
        if not marked and (
            ("short" in traits and (not ends_a_word or self.gap > 1 or after == kinds.SUPPLY))
            or ("modal" in traits and (self.gap > 1 or not _NOTHING_AHEAD.match(shape, i + 1)))
        ):
            return self._unknown()
        near = bool(self.subjects) and self.gap <= (_REACH if self.waiting else 0)
        # 很漂亮的外观: the noun that follows, unless it has an opinion of its own.
        noun = _ASPECT_AHEAD.match(shape, i + 1)
        if noun and (not near or kinds.OF in noun[0]):
            judged = _OPINION_AHEAD.match(shape, noun.end())
            if not (marked or near) and (judged or "complaint" in traits):
                return self._unknown()  # 小屏 and 豪华房间 name a kind of thing
            if not judged:
                self.subjects, self.skip_to = [Subject(noun.end() - 1, noun.end())], noun.end()
                return self._emit_opinion(i)
        # 屏幕清晰很满意: plain praise after a point is about the purchase.
        if not near or ("plain" in traits and not self.waiting):
            self._drop_subjects()
            lone = "short" in traits and len(shape) > 2 and after not in ("F", "Z")
            if not marked and (lone or not ends_a_word):
                return self._unknown()
            if traits.isdisjoint(("plain", "needs_aspect")) and self._is_of_the_product(i):
                self.subjects = [THE_PRODUCT]
        return self._emit_opinion(i)

    def _is_of_the_product(self, i: int) -> bool:
        """酒店很旧, or 很旧的酒店."""
        before = self.product_at >= 0 and not self.shape[self.product_at + 1 : i].strip("FDNT")
        return before or self.shape.startswith("ZP", i + 1)

    def _emit_opinion(self, i: int) -> None:
        traits = self.traits[i]
        if self.negated:
            self._emit_negated(i, i + 1, self.lacking and "fault" in traits)
        elif "passable" in traits and "still" in self.traits[i - 1]:  # 还算可以
            self._emit("还可以", -1, i + 1, start=i - 1)
        else:
            too = "measure" in traits and self._is_excess("overdone" in traits)
            self._emit(EXCESS if too else "", i)

    def _emit_negated(self, i: int, end: int, is_noun: bool) -> None:
        if "negative_form" in self.traits[i]:  # 不是不错 has no safe reading
            self.waiting = False
            self._reset_modifiers()
        elif "having_form" in self.traits[i]:
            self._emit("没", i, end)
        else:
            self._emit(ABSENT if is_noun else "不", i, end)

    def _event(self, i: int) -> None:
        shape, end = self.shape, i + 1
        if "short" in self.traits[i] and self.degree is None and not self.negated:
            # 卡 is "lags" in 手机卡了 and 卡得要命, and "card" in 两张卡.
            verbal = "verbal" in self.traits[end] or shape[end : end + 2] in ("Z", "ZF", "ZO", "ZN")
            led = i == 0 or shape[i - 1] in "FTAP"
            if not verbal and not (led and _ENDS_A_WORD.match(shape, end)):
                return self._unknown()
        if "complaint" in self.traits[i] and (ahead := _MEASURE_AHEAD.match(shape, end)):
            measure = self.traits[ahead.end() - 1]
            mild = "little" in measure or ("plain" in measure and "complaint" not in measure)
            if "much" in measure or mild:  # 发热不严重, 耗电少
                self.negated ^= ("much" in measure) == (ahead[0].count(kinds.NEGATION) % 2 == 1)
                end = self.skip_to = ahead.end()
        if self.gap > 1 or not self.waiting:
            self._drop_subjects()
        return self._emit_negated(i, end, self.lacking) if self.negated else self._emit("", i, end)

    def _emit(self, prefix: str, head: int, end: int = 0, start: int = -1) -> None:
        if start < 0:
            start = self.negation_at if self.negation_at >= 0 else head
        for subject in self.subjects or [None]:
            self.found.append(Finding(subject, prefix, head, start, end or head + 1))
        self.waiting, self.gap, self.comparing = False, 0, False
        self._reset_modifiers()
