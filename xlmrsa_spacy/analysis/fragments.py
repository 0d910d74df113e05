"""What the words of a liked or disliked cell say, whatever a model makes of them."""

import tomllib
from functools import cache
from importlib.resources import files

import regex

from ..records import Offsets, Polarity
from ..text.words import folded
from .denials import WORD, folded_words, is_approval, is_denial

_CLAUSE = regex.compile(
    r"(?:[^,;:!?()\n\p{Sentence_Terminal}…،、，–—-]|(?<=\b\w)\.(?=\w\b)|(?<=\w)-(?=\w))+"
)
_APPROVAL_WORDS = 6
_LONGEST_CLAUSE = 200
_TERM_WORDS, _TERM_CHARACTERS = 4, 40


def opening_denial(text: str, polarity: Polarity) -> int:
    """Where the clauses such as "Nothing" or "No complaints" that open a cell end, or else 0."""
    end = 0
    before: list[str] = []
    for clause in _CLAUSE.finditer(text):
        if words := folded_words(clause[0]):
            if not is_denial(words, polarity, before=before):
                return end and clause.start()
            end, before = clause.end(), words
    return end and len(text)


def only_approves(text: str) -> bool:
    """Whether each clause says that all was well, or that there is nothing to complain of."""
    clauses = [words for clause in _CLAUSE.findall(text) if (words := folded_words(clause))]
    rest = [words for words in clauses if not is_denial(words, "negative")]
    return bool(rest) and all(map(_ends_in_approval, rest))


def _ends_in_approval(words: list[str]) -> bool:
    """Writers leave out the comma of "Nothing, all good". A single "Not" is no such denial."""
    return is_approval(words) or any(
        _has_any(" ".join(words[:i]), "denials")
        and words[i] in _listed("everything")
        and is_denial(words[:i], "negative")
        and is_approval(words[i:])
        for i in range(1, min(len(words), _APPROVAL_WORDS))
    )


def mentions_nothing(text: str) -> bool:
    """Whether a cell opens with words such as "Nothing to speak of", or "Nothing works".

    "I liked nothing" is no such cell.
    """
    return any(
        _has_any(clause, "denials") and not is_denial(folded_words(clause), "positive")
        for clause in _CLAUSE.findall(text)[:1]
    )


def approves_all(text: str) -> bool:
    """Whether a clause says that everything was fine, whatever the others say."""
    return any(
        _has_any(clause, "everything")
        and _has_any(clause, "fine")
        and not _has_any(clause, "wishes")
        and not _has_any(clause, "otherwise")
        for clause in _CLAUSE.findall(text)
        if len(folded_words(clause)) <= _APPROVAL_WORDS
    )


def makes_exception(text: str) -> bool:
    """Whether words such as "only the shower" take back a "Nothing". "Just perfect" does not."""
    words = folded_words(text)
    marks = (i for i, word in enumerate(words) if word in _listed("exceptions"))
    rest = words[next(marks, len(words)) :]
    return bool(rest) and (_listed("fine").isdisjoint(rest) or _has_any(text, "wishes"))


def states_opinion(sentence: str) -> bool:
    """Whether words say how something was. "A larger wardrobe" only asks for one."""
    qualified = _has_any(sentence, "wishes") or _has_any(sentence, "otherwise")
    return _has_any(sentence, "statements") and not qualified


def draws_contrast(sentence: str) -> bool:
    return _has_any(sentence, "contrasts") or _has_any(sentence, "otherwise")


def wishes_at(text: str, offset: int) -> bool:
    """Whether the clause at this character asks for something, as "a larger wardrobe" does."""
    start = max(0, offset - _LONGEST_CLAUSE)
    clauses = _CLAUSE.finditer(text, start, offset + _LONGEST_CLAUSE)
    return any(own.start() <= offset < own.end() and _has_any(own[0], "wishes") for own in clauses)


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def fragment_term(text: str) -> Offsets | None:
    """The thing that a fragment names, without its article. None for a sentence or "Everything"."""
    found = list(WORD.finditer(text))
    if len(found) > 1 and folded(found[0][0]) in _listed("articles"):
        del found[0]
    start, end = found[0].start(), found[-1].end()
    short = len(found) <= _TERM_WORDS and end - start <= _TERM_CHARACTERS
    general = _has_any(text, "everything") or only_approves(text)
    return (start, end) if short and not general and not _has_any(text, "statements") else None


def _has_any(text: str, kind: str) -> bool:
    return not _listed(kind).isdisjoint(folded_words(text))


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("fragments.toml").read_text("utf-8"))


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(folded_words(_lists()[kind]))
