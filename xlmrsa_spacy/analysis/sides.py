"""Reviews with a liked and a disliked column, in which "the shower" is an opinion.

Each cell is analysed as a Doc of its own, so that no pipeline can run two into one sentence. The
column then gives its polarity to the aspects, unless the words plainly say the opposite.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from spacy.language import Language
from spacy.tokens import Doc

from ..io.parts import Part
from ..loading import component_names
from ..pipeline.fallback import Fallback
from ..pipeline.host import Xlmrsa
from ..records import (
    SENTIMENTS,
    Aspect,
    OverallSentiment,
    Polarity,
    make_aspect,
    opinion_offsets,
    overall_verdict,
    sentence_offsets,
    shift_aspect,
)
from ..verdicts import category_verdicts
from . import fragments
from .headings import Pipe, read_headed

# The probability that is assumed for a sentiment that the column gave and the model did not.
_TRUST = 0.9
# The score from which a model's opinion stands against the column.
_PLAIN = 0.9
_SIGNS: dict[Polarity | None, int] = {"positive": 1, "negative": -1}


@dataclass
class _Cell:
    """What is left of a part after any opening "Nothing", and its aspects by its own offsets.

    polarity: None where the column has none, or the reviewer has set it aside.
    upheld: The terms and categories that go against the column even under its heading.
    """

    text: str
    start: int
    polarity: Polarity | None
    aspects: list[Aspect] = field(default_factory=list)
    upheld: set[tuple[str | None, str | None]] = field(default_factory=set)

    @property
    def has_point(self) -> bool:
        """Whether an aspect has the polarity of its column."""
        return any(aspect["sentiment"] == self.polarity for aspect in self.aspects)

    @property
    def votes(self) -> list[Aspect]:
        """Praise beside a complaint under disliked is a concession, and not the cell's point."""
        return [a for a in self.aspects if a["sentiment"] == self.polarity] or self.aspects


@dataclass
class Sides:
    """The cells of one review."""

    cells: list[_Cell]

    @property
    def votes(self) -> list[Aspect]:
        """The aspects that the overall verdict rests on."""
        votes = [aspect for cell in self.cells for aspect in cell.votes if aspect["sentiment"]]
        return [aspect for aspect in votes if aspect["sentiment"] != "neutral"] or votes

    @property
    def decisive(self) -> bool:
        """Whether the cells give the overall verdict, whatever the whole review's would be."""
        return not self.cells or len({aspect["sentiment"] for aspect in self.votes}) == 1

    def apply(self, doc: Doc) -> None:
        """Replace the aspects and the verdicts of the whole review's Doc."""
        aspects = [
            shift_aspect(a, doc.text, cell.start) for cell in self.cells for a in cell.aspects
        ]
        doc._.aspect_sentiment = aspects
        doc._.category_sentiment = category_verdicts(aspects)
        overall, votes = doc._.overall_sentiment, self.votes
        if not self.cells:
            doc._.overall_sentiment = doc._.culture_shift = None
        # A classifier with labels of its own keeps its verdict.
        elif votes and (not overall or overall["scores"].keys() <= set(SENTIMENTS)):
            rows = [_probabilities(aspect) for aspect in votes]
            if overall and not self.decisive:
                rows.append(overall["scores"])
            means = {label: fmean(row.get(label, 0.0) for row in rows) for label in SENTIMENTS}
            doc._.overall_sentiment = overall_verdict(means)


def read_sides(
    nlp: Language, reviews: Sequence[tuple[str, Sequence[Part]]], *, disable: Sequence[str]
) -> Iterator[Sides]:
    """For each text and its parts, what the columns say. `disable` is as in `nlp.pipe`."""
    pipe = partial(nlp.pipe, disable=disable)
    found = [Sides([c for part in parts if (c := _cell(text, part))]) for text, parts in reviews]
    cells = [cell for sides in found for cell in sides.cells]
    # A column says more than the fallback does: that "Mosquitoes" is a term, and surely judged.
    inner = {
        name: {"disable": component_names(own.nlp, Fallback)}
        for name, own in nlp.pipeline
        if isinstance(own, Xlmrsa)
    }
    unwanted = [*disable, *component_names(nlp, Fallback)]
    strict = partial(nlp.pipe, disable=unwanted, component_cfg=inner)
    sided = [cell for cell in cells if cell.polarity]
    for cell, doc in zip(sided, strict(cell.text for cell in sided), strict=True):
        cell.aspects = doc._.aspect_sentiment
        if not cell.aspects and _contradicts(cell, cell.text, doc._.overall_sentiment):
            cell.polarity = None
    _ask_again(strict, sided)
    for cell in sided:
        cell.aspects = _judged(cell)
    unsided = [cell for cell in cells if not cell.polarity]
    for cell, doc in zip(unsided, pipe(cell.text for cell in unsided), strict=True):
        cell.aspects = doc._.aspect_sentiment
    bare = [cell for cell in cells if cell.polarity and not cell.aspects]
    for cell, doc in zip(bare, pipe(_named(nlp, cell) for cell in bare), strict=True):
        category = next((aspect["category"] for aspect in doc._.aspect_sentiment), None)
        term = fragments.fragment_term(cell.text)
        cell.aspects = [_imposed(make_aspect(cell.text, term=term, category=category), cell)]
    return iter(found)


def _cell(review: str, part: Part) -> _Cell | None:
    text, polarity = review[part.start : part.end], part.polarity
    denial = fragments.opening_denial(text, polarity) if polarity else 0
    text = text[denial:]
    if not (fragments.has_words(text) if polarity else text.strip()):
        return None
    # "Nothing, the room was great", but not "Nothing, except the shower".
    declined = denial or fragments.mentions_nothing(text)
    declined = declined or (polarity == "negative" and fragments.approves_all(text))
    if polarity == "negative" and fragments.only_approves(text):
        polarity = "positive"
    elif declined and not fragments.makes_exception(text):
        polarity = None
    return _Cell(text.strip(), part.end - len(text.lstrip()), polarity)


def _named(nlp: Language, cell: _Cell) -> Doc:
    """A Doc that asks for the category of a cell in which no aspect was found."""
    doc = nlp.make_doc(cell.text)
    doc._.named_terms = [(fragments.fragment_term(cell.text) or (0, len(cell.text)), None)]
    return doc


def _ask_again(pipe: Pipe, cells: Sequence[_Cell]) -> None:
    """Read under its heading each cell that has both a point and its opposite.

    Praise alone under disliked, such as "Clean towels", may well be what the writer missed.
    """
    mixed = [c for c in cells if c.has_point and any(_is_opposite(c, a) for a in c.aspects)]
    docs = read_headed(pipe, [(cell.text, cell.polarity) for cell in mixed])
    for cell, doc in zip(mixed, docs, strict=False):
        aspects = doc._.aspect_sentiment
        cell.upheld = {(a["term"], a["category"]) for a in aspects if _is_opposite(cell, a)}


def _judged(cell: _Cell) -> list[Aspect]:
    has_point = cell.has_point
    return [
        aspect
        if cell.polarity in (None, aspect["sentiment"])
        or _contradicts(cell, cell.text[slice(*sentence_offsets(aspect))], aspect)
        or (_is_opposite(cell, aspect) and (aspect["term"], aspect["category"]) in cell.upheld)
        or (has_point and _concedes(cell, aspect))
        else _imposed(aspect, cell)
        for aspect in cell.aspects
    ]


def _contradicts(cell: _Cell, words: str, verdict: Aspect | OverallSentiment | None) -> bool:
    """Whether words plainly say the opposite of their column."""
    return _is_opposite(cell, verdict) and fragments.states_opinion(words)


def _concedes(cell: _Cell, aspect: Aspect) -> bool:
    """Whether it is set against the cell's point, as in "Tiny room, but friendly staff"."""
    opinion = opinion_offsets(aspect)
    if not (opinion and _is_opposite(cell, aspect)):
        return False
    if not fragments.draws_contrast(cell.text[slice(*sentence_offsets(aspect))]):
        return False
    # Only under disliked can pleasant words be a wish.
    return cell.polarity == "positive" or not fragments.wishes_at(cell.text, opinion[0])


def _is_opposite(cell: _Cell, verdict: Aspect | OverallSentiment | None) -> bool:
    score = (verdict["score"] if verdict else None) or 0.0
    return -_SIGNS.get(cell.polarity, 0) * score >= _PLAIN


def _imposed(aspect: Aspect, cell: _Cell) -> Aspect:
    return aspect | {
        "sentiment": cell.polarity,
        "confidence": min(aspect["confidence"], _TRUST),
        "score": round(_SIGNS[cell.polarity] * (2 * _TRUST - 1), 4),
    }


def _probabilities(aspect: Aspect) -> dict[str, float]:
    """An aspect's vote on the whole review, which its own sentiment always wins."""
    if not (sign := _SIGNS.get(aspect["sentiment"])):
        return {"neutral": 1.0}
    lead = max(sign * (aspect["score"] or 0.0), 0.01) if aspect["score"] is not None else 1.0
    return {"positive": (1 + sign * lead) / 2, "negative": (1 - sign * lead) / 2}
