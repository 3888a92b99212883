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


def make_segmenter(engine: str, words: Iterable[str]) -> Segmenter:
    """A private segmenter that knows these words, as nouns.

    The HMM is off: it guesses new words differently in each context, and is ten times slower.
    """
    longer = sorted(word for word in words if len(word) > 1)
    if engine == "rjieba":
        import rjieba

        rust = rjieba.Jieba()
        for word in longer:
            rust.add_word(word, _FREQUENCY, "n")
        return Segmenter(partial(rust.cut, hmm=False), partial(rust.tag, hmm=False))

    import jieba
    import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    python = jieba.Tokenizer()
    # jieba's own cache file is in the shared temp folder, where another account may own it.
    with tempfile.TemporaryDirectory() as python.tmp_dir:
        python.initialize()
    for word in longer:
        python.add_word(word, _FREQUENCY, "n")
    tagger = jieba.posseg.POSTokenizer(python)
    return Segmenter(
        partial(python.lcut, HMM=False),
        lambda text: [(pair.word, pair.flag) for pair in tagger.cut(text, HMM=False)],
    )
