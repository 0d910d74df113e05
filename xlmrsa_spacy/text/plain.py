"""The plain form of a sentence, which is what the encoder reads, and the way to it by offsets."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html.entities import html5

import numpy as np
import regex
from numpy.typing import NDArray

from .patterns import ARABIC_MARK, BLOCK_TAG, ENTITY, INLINE_TAG, URL
from .stretching import ANY_TRIPLE, stretches

Edit = tuple[int, int, str]
"""The start and end of a stretch of text, and what replaces it."""

_MARKUP = regex.compile(rf"(?P<gap>{BLOCK_TAG}|{URL})|{INLINE_TAG}|(?P<entity>{ENTITY})", regex.V1)
_MARKUP_SIGN = regex.compile(r"[<&]|://|[wW]\.")
# Persian spells with the zero-width non-joiner.
_INVISIBLE = regex.compile(
    r"(?!(?<=\p{Arabic})\u200c\p{Arabic})[[\p{Cf}\p{Cc}\p{Variation_Selector}]--\s]", regex.V1
)
_STRAIGHT_QUOTES = str.maketrans("‘’‚‛´`“”„‟", "''''''\"\"\"\"")
_QUOTE = regex.compile(f"[{''.join(map(chr, _STRAIGHT_QUOTES))}]")
# Bounded because Unicode normalisation is quadratic in a run of marks.
_COMPOSABLE = regex.compile(r"(?s).?[\p{M}\p{NFKC_QC=M}ﾞﾟ]{1,30}|\p{NFKC_QC=N}")
_ARABIC_MARKS = regex.compile(f"{ARABIC_MARK}++")
# A row of stars is a rating, out of ten at most.
_REPEATED_SIGN = regex.compile(
    r"[!?]{3}\K[!?]++|(?<!\*)\*{5}\K\*++|([★☆⭐🌟✩✭✮✯])\1{9}\K\1++|(?![*★☆⭐🌟✩✭✮✯])([\p{P}\p{S}])\2\2\K\2++"
)
_ODD_SPACE = regex.compile(r"\A\s++|\s++\Z|(?P<inner>\s{2,}+|[^\S ])")

# Markup, a curly quote, a vowel mark or a variation selector. The standard library scans faster.
_EDITED_SIGN = re.compile(
    rf"[<&{_QUOTE.pattern[1:-1]}{ARABIC_MARK[1:-1]}\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)

_CAPITALS = regex.compile(r"(?<![\p{Lu}\p{Ll}])\p{Lu}++(?:[ ']\p{Lu}++(?!\p{Ll}))*+(?!\p{Ll})")
_TWO_CAPITALS = regex.compile(r"\p{Lu}\p{Lu}")
_FIRST_LETTER = regex.compile(r"\p{L}")
_TURKISH_LETTER = regex.compile("[İıĞğŞş]")
_ALSO_TURKISH = regex.compile("[İıĞğŞşÇçÖöÜü]")
_ROMANIAN_LETTER = regex.compile("[ĂăŢţȚț]")
_WORD = regex.compile(r"\p{L}++")
_PRONOUN_I = regex.compile(r"\bi\b")
_SHOUTED_LETTERS = 4
_SHOUTED_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class PlainText:
    """The plain form of a text, and the rounds of edits that led to it."""

    text: str
    rounds: tuple[list[Edit], ...] = ()

    def to_plain(self, offsets: NDArray[np.integer]) -> NDArray[np.integer]:
        """Where `offsets` of the original text, 0 to its length, fall in the plain form.

        Order is kept, and both ends of a removed stretch fall on the same offset.
        """
        for edits in self.rounds:
            # The usual case, such as the line break after a sentence, takes a quarter of the time.
            if len(edits) == 1:
                start, end, new = edits[0]
                stop = start + len(new)
                offsets = np.where(offsets < end, np.minimum(offsets, stop), offsets + stop - end)
                continue
            table = [(0, 0, 0), *((start, end, len(new)) for start, end, new in edits)]
            starts, ends, lengths = np.array(table).T
            new_ends = ends + np.cumsum(lengths - (ends - starts))
            last = np.searchsorted(starts, offsets, side="right") - 1
            inside = new_ends[last] + np.minimum(offsets - starts[last] - lengths[last], 0)
            after = new_ends[last] + offsets - ends[last]
            offsets = np.where(offsets < ends[last], inside, after)
        return offsets


def plain(text: str) -> PlainText:
    """A sentence without markup, vowel marks, odd Unicode forms, shouting or stretching."""
    if _is_plain(text):
        return PlainText(text)
    rounds = []
    for step in _STEPS:
        if edits := list(step(text)):
            text = apply_edits(text, edits)
            # One character for another moves no offset.
            if any(end - start != len(new) for start, end, new in edits):
                rounds.append(edits)
    return PlainText(text, tuple(rounds))


def has_letters(text: str) -> bool:
    """Whether there is a letter outside markup and links."""
    return any(map(str.isalpha, plain(text).text))


def _is_plain(text: str) -> bool:
    """A quick test that most texts pass, and none that a step would edit."""
    return (
        text.isprintable()
        and unicodedata.is_normalized("NFKC", text)
        and not (_spaces(text) or _EDITED_SIGN.search(text) or ANY_TRIPLE.search(text))
        and not ("://" in text or "!?" in text or "?!" in text)
        and not _TWO_CAPITALS.search(text)
    )


def lower(text: str) -> str:
    """Lower case of the same length: `str.lower` makes two characters of the Turkish "İ"."""
    return text.replace("İ", "i").lower()


def apply_edits(text: str, edits: list[Edit]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, new in edits:
        parts += text[position:start], new
        position = end
    return "".join(parts) + text[position:]


def _removals(pattern: regex.Pattern[str], text: str) -> list[Edit]:
    return [(found.start(), found.end(), "") for found in pattern.finditer(text)]


def _markup(text: str) -> Iterator[Edit]:
    if not _MARKUP_SIGN.search(text):
        return
    for found in _MARKUP.finditer(text):
        entity = found["entity"]
        if not entity:
            yield found.start(), found.end(), " " if found["gap"] else ""
        elif entity[1] == "#" or entity[1:] in html5:
            yield found.start(), found.end(), html.unescape(entity)


def _invisibles(text: str) -> list[Edit]:
    return [] if text.isascii() and text.isprintable() else _removals(_INVISIBLE, text)


def _quotes(text: str) -> list[Edit]:
    return [(0, len(text), text.translate(_STRAIGHT_QUOTES))] if _QUOTE.search(text) else []


def _unicode_forms(text: str) -> Iterator[Edit]:
    if unicodedata.is_normalized("NFKC", text):
        return
    for found in _COMPOSABLE.finditer(text):
        if (composed := unicodedata.normalize("NFKC", found[0])) != found[0]:
            yield found.start(), found.end(), composed


def _arabic_marks(text: str) -> list[Edit]:
    return _removals(_ARABIC_MARKS, text)


def _shouting(text: str) -> Iterator[Edit]:
    """Sentence case for a sentence mostly in capitals, lower case for shouted words in another."""
    if not _TWO_CAPITALS.search(text):
        return
    capitals = sum(map(str.isupper, text))
    if capitals >= max(_SHOUTED_LETTERS, _SHOUTED_SHARE * sum(map(str.isalpha, text))):
        spans = [(0, len(text))]
    else:
        runs = _CAPITALS.finditer(text)
        spans = [run.span() for run in runs if sum(map(str.isupper, run[0])) >= _SHOUTED_LETTERS]
    # The first letter keeps its case.
    second = _FIRST_LETTER.search(text).end()
    lowered = _PRONOUN_I.sub("I", lower(_dotless(text)))
    for start, end in spans:
        start = max(start, second)
        yield start, end, lowered[start:end]


def _dotless(text: str) -> str:
    """Turkish lowers "I" to "ı": in a Turkish sentence, and elsewhere only in a Turkish word."""
    if not _TURKISH_LETTER.search(text) or _ROMANIAN_LETTER.search(text):
        return text
    words = _WORD.findall(text)
    if sum(bool(_ALSO_TURKISH.search(word)) for word in words) >= max(2, len(words) / 3):
        return text.replace("I", "ı")
    return _WORD.sub(
        lambda word: word[0].replace("I", "ı") if _TURKISH_LETTER.search(word[0]) else word[0], text
    )


def _stretching(text: str) -> list[Edit]:
    return [(start, end, "") for start, end in stretches(text)]


def _repeated_signs(text: str) -> list[Edit]:
    return _removals(_REPEATED_SIGN, text)


def _spaces(text: str) -> list[Edit]:
    if text.isprintable() and "  " not in text and text == text.strip():
        return []
    return [
        (found.start(), found.end(), " " if found["inner"] else "")
        for found in _ODD_SPACE.finditer(text)
    ]


# Each step reads what the one before it wrote: an entity may hide a curly quote, and vowel marks
# may hide a stretch.
_STEPS: tuple[Callable[[str], Iterable[Edit]], ...] = (
    _markup,
    _invisibles,
    _quotes,
    _unicode_forms,
    _arabic_marks,
    _shouting,
    _stretching,
    _repeated_signs,
    _spaces,
)
