"""Words stretched for emphasis: "sooooo gooooood" is "so good"."""

import re
from collections.abc import Iterator
from itertools import product

import regex

from .patterns import CLUSTERED, UNSPACED

_SPACED_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
# With this, the standard library rules out most texts six times as fast.
ANY_TRIPLE = re.compile(r"(?i)(.)\1\1")
_TRIPLE = regex.compile(r"(?i)([\p{L}\p{M}])\1\1++")
# Words meet without a space in Thai and its neighbours, so three equal letters are common there.
_STRETCHABLE = regex.compile(
    rf"(?P<word>{_SPACED_LETTER}++)|(?P<held>[{CLUSTERED}ーぁぃぅぇぉっ])(?P=held){{3,}}+", regex.V1
)
_REAL_TRIPLE = regex.compile(r"(?i)[ivx]++l?|www|aaa")
_INNER_CONSONANT = regex.compile(r"(?i)(?<=[aeiouäöüéè])(?=([bcdfgklmnprstz])\1*+\p{L})")
_COMPOUND_LENGTH = 8
_MOST_RUNS_LOOKED_UP = 4

# A stretched letter is taken to be single, except in these words of the kind that people stretch.
_DOUBLED_WORDS = """
    good goodness food foods cool too soon room rooms poor smooth look looks looked looking cook
    cooked overcooked undercooked noodles pool mood book took choose loose seafood school boo ooh
    sweet cheese cheesy beef beer beers coffee free need needs needed feel feels see been deep
    sleep speed screen green keep week weeks freezing steep agree three indeed
    all well will still small full smell chill hell bill tall tell fall dull off stuff staff less
    mess miss class gross boss pass useless tasteless really totally finally terrible horrible
    excellent happy yummy pretty better
    heel zeer veel meer geen heerlijk heerlijke mooi mooie duur zuur traag vaak aardig smaak groot
    goedkoop lekker toll voll schnell nett leer tee kaffee süss dünn doof
    класс классно ممتاز ممتازة ممتازه ممل ممتع الله
"""
_IS_DOUBLED = frozenset(_DOUBLED_WORDS.split())


def is_stretched(text: str) -> bool:
    """Whether a letter of `text` comes three times in a row."""
    return bool(ANY_TRIPLE.search(text) and _TRIPLE.search(text))


def stretches(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of surplus letters in `text`, in order."""
    if not is_stretched(text):
        return
    for found in _STRETCHABLE.finditer(text):
        if found["held"]:
            yield found.start() + 1, found.end()
            continue
        word = found["word"]
        runs = [run.span() for run in _TRIPLE.finditer(word)]
        if runs and not _REAL_TRIPLE.fullmatch(word):
            for (start, end), kept in zip(runs, _true_lengths(word, runs), strict=True):
                if start + kept < end:
                    yield found.start() + start + kept, found.start() + end


def _true_lengths(word: str, runs: list[tuple[int, int]]) -> tuple[int, ...]:
    """How many letters of each run belong to the word."""
    if len(runs) <= _MOST_RUNS_LOOKED_UP:
        for lengths in product((1, 2), repeat=len(runs)):
            spelling = word
            for (start, end), kept in zip(runs[::-1], lengths[::-1], strict=True):
                spelling = spelling[: start + kept] + spelling[end:]
            if spelling.lower() in _IS_DOUBLED:
                return lengths
    return tuple(_likely_length(word, start, end) for start, end in runs)


def _likely_length(word: str, start: int, end: int) -> int:
    if not _INNER_CONSONANT.match(word, start):
        return 1
    # German compounds such as "Schifffahrt" are spelt with three.
    return 3 if end - start == 3 and len(word) >= _COMPOUND_LENGTH and word[0].isupper() else 2
