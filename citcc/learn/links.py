"""The links that the word lists and the editors put on aspects and opinions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

from citcc.model.curation import Curation
from citcc.solver import Apart, Link, MustLink, Together
from citcc.text.lexicon import ABSENT, MISCELLANY, PLAIN, WHOLE, Lexicon

# A character in more words than this says nothing of any two of them.
_COMMON_CHARACTER = 25


def aspect_links(aspects: Sequence[str], lexicon: Lexicon, curation: Curation) -> list[Link]:
    """A domain's topics hold together and apart; other words lean to those spelt like them."""
    edited = _edited(curation)
    topics = lexicon.topics | {MISCELLANY: MISCELLANY, WHOLE: WHOLE}
    groups = _classes(aspects, {w: t for w, t in topics.items() if w not in edited or w == t})
    reserved = [aspects.index(MISCELLANY), aspects.index(WHOLE)]
    return [
        *(Together(group, hard=True) for group in groups),
        Apart(groups, hard=True),
        Apart([reserved, [i for i in range(len(aspects)) if i not in reserved]], hard=True),
        *_spelling_links(aspects, dict.fromkeys(aspects, 0), topics),
        *_curated_links(aspects, curation),
    ]


def opinion_links(
    opinions: Sequence[str], signs: Mapping[str, int], lexicon: Lexicon, curation: Curation
) -> list[Link]:
    """Synonyms hold together. Signs, measures, events and plain opinions stay apart.

    `signs` leaves out an opinion whose sign depends on its aspect.
    """
    edited = _edited(curation)
    senses = {opinion: lexicon.sense(opinion) for opinion in opinions}
    points = {o: s.point for o, s in senses.items() if o not in edited or o == s.point}
    free = {opinion for opinion in opinions if opinion in edited}
    distinct = {
        opinion: point
        for opinion, point in points.items()
        if point not in free and (senses[opinion].listed or _is_event(opinion, lexicon))
    }
    plain = {
        opinion: point in (*PLAIN.values(), ABSENT)
        for opinion, point in points.items()
        if point not in free
    }
    signed = {o: signs[o] for o in plain if o in signs and not senses[o].measure}
    listed = {opinion for opinion, sense in senses.items() if sense.listed}
    return [
        *(Together(group, hard=True) for group in _classes(opinions, points)),
        Apart(_classes(opinions, distinct), hard=True),
        Apart(_classes(opinions, plain), hard=True),
        Apart(_classes(opinions, _agreeing(signed, points)), hard=True),
        *_spelling_links(opinions, {o: (s, o[0] == "不") for o, s in signed.items()}, listed),
        *_curated_links(opinions, curation),
    ]


def _is_event(opinion: str, lexicon: Lexicon) -> bool:
    return lexicon.split(opinion)[1] in lexicon.homes


def _agreeing(signs: Mapping[str, int], points: Mapping[str, str]) -> dict[str, int]:
    """Only the signs on which all synonyms agree, since hard links must not contradict."""
    by_point = defaultdict(set)
    for opinion, sign in signs.items():
        by_point[points[opinion]].add(sign)
    return {opinion: sign for opinion, sign in signs.items() if len(by_point[points[opinion]]) == 1}


def _edited(curation: Curation) -> set[str]:
    """Words that an editor has linked, and so taken from the word lists' groups."""
    return {word for words in curation.must_link + curation.cannot_link for word in words}


def _classes(words: Sequence[str], keys: Mapping[str, Hashable]) -> list[list[int]]:
    classes = defaultdict(list)
    for index, word in enumerate(words):
        if word in keys:
            classes[keys[word]].append(index)
    return list(classes.values())


def _spelling_links(
    words: Sequence[str], keys: Mapping[str, Hashable], placed: Iterable[str]
) -> list[Link]:
    """Soft must-links between words of one key that share a character: 水润 and 滋润."""
    sharing = defaultdict(list)
    for index, word in enumerate(words):
        if word in keys:
            for character in sorted(set(word.removeprefix("不"))):
                sharing[character, keys[word]].append(index)
    fixed = set(placed)
    pairs = {
        (first, second)
        for members in sharing.values()
        if len(members) <= _COMMON_CHARACTER
        for first, second in combinations(members, 2)
        if words[first] not in fixed or words[second] not in fixed
    }
    return [MustLink(first, second) for first, second in sorted(pairs)]


def _curated_links(words: Sequence[str], curation: Curation) -> list[Link]:
    index = {word: i for i, word in enumerate(words)}
    together = ([index[w] for w in entry if w in index] for entry in curation.must_link)
    apart = ([[index[w]] for w in entry if w in index] for entry in curation.cannot_link)
    return [
        *(Together(members, hard=True) for members in together if len(members) > 1),
        *(Apart(classes, hard=True) for classes in apart if len(classes) > 1),
    ]
