"""Names for topics and tags, from what reviewers wrote."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count

from citcc.learn.clusters import Counts
from citcc.text.lexicon import ABSENT, MISCELLANY, PLAIN, WHOLE, Lexicon

# Plain opinions that read well after any aspect; 屏幕喜欢 and 物流垃圾 do not.
_PLAIN_NAMES = {"好", "不错", "一般", "差", "不好"}


def topic_names(clusters: Mapping[str, int], counts: Counts, lexicon: Lexicon) -> dict[int, str]:
    """Each aspect cluster is named by its domain topic, or else by its commonest word."""
    mentions: Counter[str] = Counter()
    for (aspect, _), n in counts.items():
        mentions[aspect] += n
    ranked = sorted(clusters, key=lambda w: (lexicon.topics.get(w) == w, mentions[w], w))
    return {clusters[word]: word for word in ranked}


def tag_names(phrases: Counts, topic: str, sign: int, lexicon: Lexicon) -> Iterator[str]:
    """Names for a tag, best first, without end."""
    points: Counter[str] = Counter()
    for (_, opinion), n in phrases.items():
        points[lexicon.sense(opinion).point] += n

    def merit(phrase: tuple[str, str]) -> tuple[float, tuple[str, str]]:
        aspect, opinion = phrase
        point = lexicon.sense(opinion).point
        weight = float(points[point])
        if point in PLAIN.values():
            # 电池耐用 says more than 电池好, even where it is written less.
            weight *= 0.3 if opinion in _PLAIN_NAMES else 1e-6
        elif (lexicon.topics.get(aspect), point) in lexicon.plain and point != ABSENT:
            weight *= 1 if _is_first_meaning(topic, point, sign, lexicon) else 0.2
        share = phrases[phrase] / points[point]
        return weight * (
            share * (3 if aspect == topic else 1) * (3 if opinion == point else 1)
        ) ** 0.1, phrase

    ranked = sorted(phrases, key=merit, reverse=True)
    for aspect, opinion in ranked:
        if lexicon.sense(opinion).point in PLAIN.values() and opinion not in _PLAIN_NAMES:
            break
        yield _phrase_name(aspect, opinion, lexicon)
    plain = topic + PLAIN[sign]
    yield plain
    yield from (f"{plain}{n}" for n in count(2))


def _is_first_meaning(topic: str, point: str, sign: int, lexicon: Lexicon) -> bool:
    meanings = (p for (name, p), s in lexicon.plain.items() if name == topic and s == sign)
    return next(meanings, point) == point


def _phrase_name(aspect: str, opinion: str, lexicon: Lexicon) -> str:
    prefix, head = lexicon.split(opinion)
    if opinion == ABSENT:
        return ABSENT + aspect
    if head in lexicon.homes:
        # The first word of an event's line is its name: 降了 and 掉价 are 买后降价.
        sense = lexicon.sense(opinion)
        return sense.point if sense.point in lexicon.senses else opinion
    if aspect in (WHOLE, MISCELLANY):
        return opinion if len(opinion) > 1 else f"很{opinion}"
    if aspect in opinion:
        return opinion
    return aspect + opinion
