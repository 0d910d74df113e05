"""What the labels of an annotation tool mean.

A span is a term, and its labels give a category, a sentiment, or both, as "food: negative" does.
Such a label on the whole text is an implicit aspect, and a sentiment alone is the overall one.
A span labelled "opinion" is the opinion words of the terms that it has a relation with.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...records import SENTIMENTS, Polarity
from ...text.tokenizer import encodable
from ..alignment import Label, Mention
from .exports import Annotation, LabelledSpan
from .offsets import Unit, span_offsets, unit_positions

NO_ASPECTS = "none"
_OPINION = "opinion"
_NO_CATEGORY = "aspect"
_NAMES = "|".join(SENTIMENTS)
_BETWEEN = r"[\s:#_/|-]+"
# The five-point scales: "very negative" is negative.
_DEGREE = rf"(?:(?:very|strong|strongly|extremely|somewhat|slightly|mildly|weakly){_BETWEEN})?"
# A short form is not looked for at the start, where "POS terminal" has one.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        rf"(?:(?P<category>.*?){_BETWEEN})??{_DEGREE}(?P<sentiment>{_NAMES}|pos|neu|neg|conflict)",
        rf"{_DEGREE}(?P<sentiment>{_NAMES}){_BETWEEN}(?P<category>.*)",
    )
]


class _Meaning(NamedTuple):
    category: str | None = None
    sentiment: Polarity | None = None


def label_name(category: str | None, sentiment: str) -> str:
    """The label that means this category and sentiment."""
    return f"{category}: {sentiment}" if category else sentiment


def aspect_labels(annotation: Annotation, unit: Unit) -> list[Label]:
    """The terms and then the implicit aspects, with offsets into the stripped text."""
    text = annotation.text
    positions, indent = unit_positions(text, unit), len(text) - len(text.lstrip())

    def mention(span: LabelledSpan) -> Mention:
        start, end = (
            min(max(offset - indent, 0), len(text.strip()))
            for offset in span_offsets(span, positions)
        )
        return Mention(span.quoted and encodable(span.quoted), (start, end))

    spans = [span for span in annotation.spans if not _has_label(span, NO_ASPECTS)]
    unlinked = {span for span in spans if _has_label(span, _OPINION)}
    terms: dict[Mention, list[LabelledSpan]] = defaultdict(list)
    for span in spans:
        if span not in unlinked:
            terms[mention(span)].append(span)
    opinions: dict[Mention, list[tuple[Mention | None, Polarity | None]]] = defaultdict(list)
    for *ends, names in annotation.relations:
        term, opinion = sorted(ends, key=lambda end: _has_label(end, _OPINION))
        if _has_label(term, _OPINION) or not _has_label(opinion, _OPINION):
            annotation.note("relation that is not between a term and an opinion: not used")
            continue
        unlinked.discard(opinion)
        terms.setdefault(mention(term), [term])
        sentiment = _sentiment((*names, *opinion.labels))
        opinions[mention(term)].append((mention(opinion), sentiment))
    for _ in unlinked:
        annotation.note("opinion words with no relation to a term: not used")
    labels = [
        Label(annotation.line, term, category, sentiment or given, opinion)
        for term, own in terms.items()
        for category, sentiment in _term_meanings(own)
        for opinion, given in opinions.get(term, [(None, None)])
    ]
    for name in annotation.labels:
        category, sentiment = _meaning(name)
        if category and sentiment:
            labels.append(Label(annotation.line, None, category, sentiment))
        elif category and category.casefold() != NO_ASPECTS:
            annotation.note(f"label {category[:40]!r} of a whole text has no sentiment: not used")
    return labels


def overall_label(annotation: Annotation) -> Polarity | None:
    return _bare_sentiment(annotation.labels)


def _term_meanings(spans: Sequence[LabelledSpan]) -> list[_Meaning]:
    """Where a span has only a category or only a sentiment, another on its words has the rest."""
    shared = _bare_sentiment(name for span in spans for name in span.labels)
    meanings = [
        _Meaning(category, sentiment or _bare_sentiment(span.labels) or shared)
        for span in spans
        for category, sentiment in map(_meaning, span.labels)
        if category
    ]
    return meanings or [_Meaning(None, shared)]


def _bare_sentiment(names: Iterable[str]) -> Polarity | None:
    """That of the labels that have no category."""
    return _sentiment(name for name in names if not _meaning(name).category)


def _sentiment(names: Iterable[str]) -> Polarity | None:
    """The one sentiment that these labels give, if they agree."""
    found = {_meaning(name).sentiment for name in names} - {None}
    return found.pop() if len(found) == 1 else None


def _has_label(span: LabelledSpan, category: str) -> bool:
    return any((_meaning(n).category or "").casefold() == category for n in span.labels)


def _meaning(label: str) -> _Meaning:
    category, short = encodable(label).strip(), ""
    if found := next(filter(None, (pattern.fullmatch(category) for pattern in _PATTERNS)), None):
        category, short = found["category"] or "", found["sentiment"][:3].lower()
    sentiment = next((name for name in SENTIMENTS if name[:3] == short), None)
    return _Meaning(
        category if category and category.casefold() != _NO_CATEGORY else None, sentiment
    )
