"""From labels that quote words to labels with character offsets."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from ..gold import Kind, Review, get_topic, with_topic
from ..records import Aspect, Offsets, Polarity, make_aspect
from .report import CorpusFile

_LOOK_ALIKES = str.maketrans("İ’‘“”", "i''\"\"")
# Only in scripts that put spaces between words, and join no particles to them.
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Devanagari}\p{Bengali}\p{Arabic}\p{Hebrew}]"
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}\p{{M}}*){_LETTER}|\p{{M}}")


@dataclass(frozen=True)
class Mention:
    """A term or an opinion as a corpus gives it: quoted, by offsets, or both.

    occurrence: Without offsets, which of the `numbered_occurrences` is meant, from 1.
    """

    quoted: str | None = None
    offsets: Offsets | None = None
    occurrence: int | None = None


@dataclass(frozen=True)
class Label:
    """An aspect that is not yet aligned with its text. An implicit one has no `term`."""

    line: int
    term: Mention | None = None
    category: str | None = None
    sentiment: Polarity | None = None
    opinion: Mention | None = None
    topic: str | None = None


def align(
    file: CorpusFile, text: str, labels: Iterable[Label], *, complete: Iterable[Kind]
) -> Review:
    """The review of `text` with its labels in place.

    Of several occurrences of a term, the one nearest to its opinion words is meant. Without
    those, a term that is listed again in the same category takes its next occurrence. Mentions
    that are not in the text are reported, and their kind of label is then no longer complete.
    """
    kinds = set(complete)
    aspects = []
    listed: Counter[tuple[Mention, str | None]] = Counter()
    for label in labels:
        terms = _places(file, label.line, text, label.term) if label.term else []
        if label.term and not terms:
            file.note(label.line, "term not found in its text: aspect left out")
            kinds.discard("terms")
            continue
        opinions = _places(file, label.line, text, label.opinion) if label.opinion else []
        if label.opinion and not opinions:
            file.note(label.line, "opinion words not found in their text: aspect kept without")
            kinds.discard("opinions")
        term, opinion = None, opinions[0] if opinions else None
        if terms and opinions:
            term, opinion = min(((t, o) for t in terms for o in opinions), key=_distance)
        elif label.term:
            if len(terms) > 1:
                file.note(label.line, "term occurs more than once: occurrences taken in order")
            term = terms[listed[label.term, label.category] % len(terms)]
            listed[label.term, label.category] += 1
        aspect = make_aspect(
            text, term=term, category=label.category, sentiment=label.sentiment, opinion=opinion
        )
        aspects.append(with_topic(aspect, label.topic))
    distinct = without_duplicates(aspects)
    for _ in range(len(aspects) - len(distinct)):
        file.note(label.line, "label given twice: merged")
    return Review(text, distinct, frozenset(kinds), language=file.language)


def without_duplicates(aspects: Iterable[Aspect]) -> list[Aspect]:
    """The aspects in their order, each once. Those that differ only in topic keep the first."""
    distinct: dict[tuple[object, ...], Aspect] = {}
    for aspect in aspects:
        key = tuple(value for name, value in aspect.items() if name != "topic")
        first = distinct.get(key, aspect)
        distinct[key] = with_topic(first, get_topic(first) or get_topic(aspect))
    return list(distinct.values())


def token_offsets(tokens: Sequence[str], *, space: str = " ") -> list[Offsets]:
    """Where each token is once they are joined by `space`."""
    starts = accumulate((len(token) + len(space) for token in tokens), initial=0)
    return [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]


def occurrences(text: str, words: str) -> list[Offsets]:
    """The best places for `words` in `text`, whatever their case and spacing.

    Whole words are better than parts of words, and then the same spelling is better than another.
    """
    found = _matches(text, words)
    if len(found) < 2:
        return found
    ranks = [
        (_in_word(text, start - 1) + _in_word(text, end), text[start:end] != words)
        for start, end in found
    ]
    best = min(ranks)
    return [place for place, rank in zip(found, ranks, strict=True) if rank == best]


def numbered_occurrences(text: str, words: str) -> list[Offsets]:
    """The places that a person would count: in any case, but not the "room" of "bathroom"."""
    found = _matches(text, words)
    return [place for place in found if not cuts_word(text, place)] or found


def cuts_word(text: str, offsets: Offsets) -> bool:
    return any(_INSIDE_WORD.match(text, edge) for edge in offsets)


def _matches(text: str, words: str) -> list[Offsets]:
    wanted, searched = _squeeze(words), _squeeze(text)
    positions = [i for i, character in enumerate(text) if not character.isspace()]
    found = []
    index = searched.find(wanted) if wanted else -1
    while index >= 0:
        found.append((positions[index], positions[index + len(wanted) - 1] + 1))
        index = searched.find(wanted, index + len(wanted))
    return found


def _places(file: CorpusFile, line: int, text: str, words: Mention) -> list[Offsets]:
    if words.offsets is None:
        quoted, number = words.quoted or "", words.occurrence
        numbered = numbered_occurrences(text, quoted)[number - 1 : number] if number else []
        # Someone who corrects a term may leave the old one's number beside it.
        return numbered or occurrences(text, quoted)
    start, end = words.offsets
    covered = text[start:end] if 0 <= start < end <= len(text) else ""
    if covered.strip() and (words.quoted is None or _squeeze(covered) == _squeeze(words.quoted)):
        return [(end - len(covered.lstrip()), start + len(covered.rstrip()))]
    if found := occurrences(text, words.quoted or ""):
        file.note(line, "offsets do not match the quoted words: moved to those words")
        return [min(found, key=lambda place: abs(place[0] - start))]
    return []


def _squeeze(text: str) -> str:
    """One character for each that is not a space. "İ" alone would lower-case to two."""
    return "".join(text.translate(_LOOK_ALIKES).lower().split())


def _in_word(text: str, index: int) -> bool:
    return 0 <= index < len(text) and unicodedata.category(text[index])[0] in "LMN"


def _distance(pair: tuple[Offsets, Offsets]) -> int:
    (term_start, term_end), (opinion_start, opinion_end) = pair
    return max(opinion_start - term_end, term_start - opinion_end, 0)
