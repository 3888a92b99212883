"""Word segmentation by jieba's algorithm, with a domain's words added."""

import logging
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

# About the frequency of an everyday word: enough to hold a domain word together, too little to
# tear one out of a commoner word.
_FREQUENCY = 12_000


@dataclass(frozen=True)
class Segmenter:
    cut: Callable[[str], list[str]]
    tag: Callable[[str], list[tuple[str, str]]]
    verbs: frozenset[str]  # the added words that jieba's own dictionary calls verbs


def make_segmenter(engine: str, words: Iterable[str]) -> Segmenter:
    """A private segmenter that knows these words, as nouns.

    The HMM is off: it guesses new words differently in each context, and is ten times slower.
    """
    # jieba keeps a run of Latin letters whole, unless it knows a word inside: the ok of nokia.
    longer = sorted(word for word in words if len(word) > 1 and not word.isascii())
    if engine == "rjieba":
        import rjieba

        rust = rjieba.Jieba()
        verbs = _verbs(longer, partial(rust.tag, hmm=False))
        for word in longer:
            rust.add_word(word, _FREQUENCY, "n")
        return Segmenter(partial(rust.cut, hmm=False), partial(rust.tag, hmm=False), verbs)

    import jieba
    import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    python = jieba.Tokenizer()
    # jieba's own cache file is in the shared temp folder, where another account may own it.
    with tempfile.TemporaryDirectory() as python.tmp_dir:
        python.initialize()
    tagger = jieba.posseg.POSTokenizer(python)

    def tag(text: str) -> list[tuple[str, str]]:
        return [(pair.word, pair.flag) for pair in tagger.cut(text, HMM=False)]

    verbs = _verbs(longer, tag)
    for word in longer:
        python.add_word(word, _FREQUENCY, "n")
    return Segmenter(partial(python.lcut, HMM=False), tag, verbs)


def _verbs(words: list[str], tag: Callable[[str], list[tuple[str, str]]]) -> frozenset[str]:
    return frozenset(word for word in words if tag(word) in ([(word, "v")], [(word, "vn")]))
