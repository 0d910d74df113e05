"""One tokenizer for every script.

The aspect tagger labels whole tokens, so a term must begin and end on token boundaries. A word
split once too often can still be labelled and one left joined cannot, so doubt means a split.
"""

from functools import cache
from itertools import accumulate, count
from operator import add
from typing import NamedTuple

import regex
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from .doc_text import remember_text
from .patterns import (
    ARABIC_MARK,
    BLOCK_TAG,
    CLUSTERED,
    EMOJI,
    EMOTICON,
    ENTITY,
    IDEOGRAPHIC,
    INLINE_TAG,
    UNSPACED,
    URL,
)
from .sentences import sentence_starts

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}\p{{Hangul}}]]"
# Invisible characters inside a word leave it whole, as its plain form is.
_WORD = rf"{_LETTER}(?:[{_LETTER}\p{{M}}]++|\p{{Cf}}++(?={_LETTER}))*+"
_APOSTROPHE = "['’´`]"

# Endings that are also common words, such as "de" and "es", more often follow a missing space.
_NAME_ENDING = "(?i:com|net|org|edu|gov|info|io|fr|nl|ru|uk|cz|eu|js|py|html|pdf|jpg|png|txt|exe)"
_DOTTED_NAME = rf"(?:[A-Za-z0-9\-]{{1,40}}+\.){{1,3}}{_NAME_ENDING}(?!\w)"
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._%+\-]{0,63}+@[A-Za-z0-9\-]++(?:\.[A-Za-z0-9\-]++)++"

_ELISION = (
    r"(?i:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quelqu|un|(?:d[ae]|ne|su|a|que|co)ll|quest|tutt)"
    rf"{_APOSTROPHE}(?=\p{{L}})"
)
_NEGATION = rf"(?i:n{_APOSTROPHE}t)(?!{_LETTER})"
_BEFORE_NEGATION = rf"[A-Za-z]{{1,6}}?(?={_NEGATION})"
_ENGLISH_CLITIC = rf"(?<={_LETTER}){_APOSTROPHE}(?i:s|d|m|re|ve|ll)(?!{_LETTER})"


def _vowelled(words: str) -> str:
    """Match any of the Arabic `words`, whatever marks or stretching its letters carry."""
    spellings = (
        "".join(f"{letter}[{letter}{ARABIC_MARK}]{{0,30}}+" for letter in word)
        for word in words.split()
    )
    return f"(?:{'|'.join(spellings)})"


# Common words whose first letter only looks like the conjunction.
_WAW_WORDS = _vowelled("وجب واسع وقت وسط وسائل وسائد وساد واحد وجود وصول واجه وضع وزن واضح ورق")
_MARKS = f"{ARABIC_MARK}*+"
_ARTICLE = f"[اٱ]{_MARKS}ل"
_STEM = rf"(?:\p{{L}}{_MARKS}){{2}}"
# Without the article, only a word list tells a clitic from a word's own letter. These nouns are
# the usual subjects of a review, with the spelling that a feminine one has before a pronoun.
_NOUNS = _vowelled(
    "سعر أسعار اسعار فندق موقع مكان خدمة خدمت خدمات طاقم موظف موظفي موظفو غرف غرفت طعام طعم فطور"
    " إفطار افطار مطعم مطاعم وجبات نظافة نظافت إطلالة إطلالت اطلالت مرافق تصميم أثاث اثاث ديكور"
    " مسبح شاطئ جودة جودت بطارية بطاريت شاشة شاشت حجم فريق تكلفة إقامة اقامة حمام سرير"
)
# This one is nearly always "room" spelt without its dots, and not "its rooms".
_ROOM = _vowelled("غرفه")
_PRONOUN = rf"{_vowelled('ها هم كم نا ه')}(?!{_LETTER})"
_ARABIC_PART = (
    rf"(?=\p{{Arabic}})(?:(?=و)(?:(?=و{_MARKS}و{_MARKS}[^و])|(?!{_WAW_WORDS}))و{_MARKS}(?={_STEM})"
    rf"|[بفكل]{_MARKS}(?={_ARTICLE}{_MARKS}{_STEM})"
    rf"|ل{_MARKS}(?=ل{_MARKS}{_STEM})"
    rf"|[بل]{_MARKS}(?={_NOUNS})"
    rf"|(?=[\w\p{{M}}]{{3,24}}?[هكن])(?!{_ROOM}(?!{_LETTER})){_NOUNS}(?={_PRONOUN}))"
)

_ALTERNATIVES = (
    # Most tokens are plain words, and are settled here without trying the rest.
    r"[A-Za-zÀ-ÖØ-öø-ɏА-яё]++(?=[ ,]|[.!?]?\Z)",
    rf"{IDEOGRAPHIC}[\p{{M}}ﾞﾟ]*+",
    # Thai and Lao write some vowels before their consonant, and some after it as letters.
    rf"(?:[เ-ไເ-ໄ](?={CLUSTERED}))?{CLUSTERED}(?:[\u17d2\u1039]\p{{L}}|[\p{{M}}ะาำະາຳ])*+",
    # Korean joins particles, copulas and often whole words to a noun: one token a syllable.
    r"(?=\p{Hangul})\X",
    _ARABIC_PART,
    rf"(?=[A-Za-z0-9])(?:{URL}|{_EMAIL}|{_DOTTED_NAME}|{_NEGATION}|{_ELISION}|{_BEFORE_NEGATION})",
    r"\d++(?:[.,:]\d++)++",
    _WORD,
    r"\s++",
    _ENGLISH_CLITIC,
    BLOCK_TAG,
    INLINE_TAG,
    ENTITY,
    EMOJI,
    EMOTICON,
    r"\.++|[!?]++|-++",
    r"(?s:.)\p{M}*+",
)
_ARABIC = regex.compile(r"\p{Arabic}")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


@cache
def _token_pattern(*, arabic: bool) -> regex.Pattern[str]:
    """The Arabic word lists take most of the time to compile, so other texts go without."""
    alternatives = (part for part in _ALTERNATIVES if arabic or part != _ARABIC_PART)
    return regex.compile(f"({'|'.join(alternatives)})( ?)", regex.V1)


def encodable(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which spaCy cannot hash. Offsets are kept."""
    return text if text.isprintable() else _SURROGATE.sub("\ufffd", text)


class Segments(NamedTuple):
    """A text's tokens, whether one space follows each, and whether each begins a sentence.

    `offsets` holds where each token begins, and then the length of the text.
    """

    words: list[str]
    spaces: list[bool]
    sent_starts: list[bool]
    offsets: list[int]


def segment(text: str) -> Segments:
    """Split `text` into tokens and sentences, without making a Doc."""
    if not text:
        return Segments([], [], [], [0])
    pattern = _token_pattern(arabic=not text.isascii() and bool(_ARABIC.search(text)))
    words, spaces = zip(*pattern.findall(text), strict=True)
    widths = map(add, map(len, words), map(len, spaces), strict=True)
    offsets = list(accumulate(widths, initial=0))
    token_at = dict(zip(offsets, count()))
    sent_starts = [False] * len(words)
    for offset in sentence_starts(text, token_at):
        sent_starts[token_at[offset]] = True
    return Segments(list(words), list(map(bool, spaces)), sent_starts, offsets)


class Tokenizer(DummyTokenizer):
    """Turns a text in any language into a Doc with tokens and sentence starts."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        text = encodable(text)
        words, spaces, sent_starts, _ = segment(text)
        doc = Doc(self.vocab, words=words, spaces=spaces, sent_starts=list(sent_starts))
        remember_text(doc, text)
        return doc
