"""The plain records that predictions and gold labels share.

They hold only built-in types and character offsets, so they survive `n_process`, DocBin and
JSON, and do not depend on a tokenizer.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict, cast, get_args

Polarity = Literal["positive", "neutral", "negative"]
Shift = Literal["understated", "aligned", "overstated"]
SENTIMENTS: tuple[Polarity, ...] = get_args(Polarity)
SHIFTS: tuple[Shift, ...] = get_args(Shift)

Offsets = tuple[int, int]


class Aspect(TypedDict):
    """One opinion about one thing. Offsets index the caller's unchanged text.

    `term` and its offsets are None for an implicit aspect. In gold labels, a `category` or
    `sentiment` of None means that the corpus does not say.

    confidence: The probability that the term and the sentiment are both right.
    score: From -1 to 1, the probability of positive less that of negative. None in gold labels.
    """

    term: str | None
    start_char: int | None
    end_char: int | None
    category: str | None
    sentiment: Polarity | None
    confidence: float
    score: float | None
    opinion: str | None
    opinion_start_char: int | None
    opinion_end_char: int | None
    sent_start_char: int
    sent_end_char: int


class Candidate(Aspect):
    """An aspect from the extractor, which has no sentiment yet.

    probability: That it is an aspect at all. None for a term that the caller named.
    """

    probability: float | None


class CategorySentiment(TypedDict):
    """A review's verdict on one category. `score` is the mean of its aspects' scores."""

    sentiment: Literal[Polarity, "mixed"]
    confidence: float
    score: float | None


class OverallSentiment(TypedDict):
    """A review's verdict as a whole. `scores` maps each label to its probability.

    A classifier of `xlmrsa compare` has the labels that it was trained on. Where those are not
    positive and negative, `score` is None.
    """

    sentiment: Polarity | str
    confidence: float
    score: float | None
    scores: dict[str, float]


class CultureShift(TypedDict):
    """How a reviewer's rating is expected to differ from their words: one of `SHIFTS`."""

    shift: Shift
    confidence: float
    scores: dict[str, float]
    culture: str | None
    known_culture: bool


class Topic(TypedDict):
    """Aspects that are about the same thing, named by their commonest term.

    aspects: How many there are, implicit ones included.
    terms: How often each term occurs, the commonest first.
    """

    name: str
    aspects: int
    terms: dict[str, int]


def make_aspect(
    text: str,
    *,
    term: Offsets | None = None,
    category: str | None = None,
    sentiment: Polarity | None = None,
    confidence: float = 1.0,
    score: float | None = None,
    opinion: Offsets | None = None,
    sentence: Offsets | None = None,
) -> Aspect:
    """Build a record from offsets into `text`. The sentence defaults to the whole text."""
    sent_start, sent_end = sentence or (0, len(text))
    return {
        "term": text[term[0] : term[1]] if term else None,
        "start_char": term[0] if term else None,
        "end_char": term[1] if term else None,
        "category": category,
        "sentiment": sentiment,
        "confidence": confidence,
        "score": score,
        "opinion": text[opinion[0] : opinion[1]] if opinion else None,
        "opinion_start_char": opinion[0] if opinion else None,
        "opinion_end_char": opinion[1] if opinion else None,
        "sent_start_char": sent_start,
        "sent_end_char": sent_end,
    }


def place_aspect[Record: Aspect](
    aspect: Record,
    text: str,
    *,
    term: Offsets | None = None,
    opinion: Offsets | None = None,
    sentence: Offsets | None = None,
) -> Record:
    """The record at these offsets of another text. Every other key is kept."""
    placed = make_aspect(text, term=term, opinion=opinion, sentence=sentence)
    spans = {k: v for k, v in placed.items() if k in ("term", "opinion") or k.endswith("_char")}
    return cast(Record, {**aspect, **spans})


def move_aspect(aspect: Aspect, text: str, move: Callable[[Offsets], Offsets]) -> Aspect:
    """The record in another text, to which `move` maps offsets. Words that vanish become None."""

    def moved(offsets: Offsets | None) -> Offsets | None:
        start, end = move(offsets) if offsets else (0, 0)
        return (start, end) if start < end else None

    return place_aspect(
        aspect,
        text,
        term=moved(term_offsets(aspect)),
        opinion=moved(opinion_offsets(aspect)),
        sentence=moved(sentence_offsets(aspect)),
    )


def shift_aspect(aspect: Aspect, text: str, shift: int) -> Aspect:
    """The record in a text that has `shift` more characters before it, or fewer if negative."""
    return move_aspect(aspect, text, lambda offsets: (offsets[0] + shift, offsets[1] + shift))


def polarity_score(probabilities: Mapping[Any, float]) -> float | None:
    """The probability of positive less that of negative, if the labels include both."""
    if not probabilities.keys() >= {"positive", "negative"}:
        return None
    return round(probabilities["positive"] - probabilities["negative"], 4)


def overall_verdict(probabilities: Mapping[Any, float]) -> OverallSentiment:
    """The verdict on a whole review, from the probability of each label."""
    label = max(probabilities, key=probabilities.__getitem__)
    scores = {name: round(probability, 4) for name, probability in probabilities.items()}
    score = polarity_score(probabilities)
    return {"sentiment": label, "confidence": scores[label], "score": score, "scores": scores}


def term_offsets(aspect: Aspect) -> Offsets | None:
    """Where the term is, or None for an implicit aspect."""
    start, end = aspect["start_char"], aspect["end_char"]
    return None if start is None or end is None else (start, end)


def opinion_offsets(aspect: Aspect) -> Offsets | None:
    """Where the opinion words are, or None if the record names none."""
    start, end = aspect["opinion_start_char"], aspect["opinion_end_char"]
    return None if start is None or end is None else (start, end)


def sentence_offsets(aspect: Aspect) -> Offsets:
    """Where the sentence that holds the aspect is."""
    return aspect["sent_start_char"], aspect["sent_end_char"]


def text_order(aspect: Aspect) -> tuple[int, bool, int]:
    """Sort key: by sentence, and within one its terms from left to right, then implicit aspects."""
    return aspect["sent_start_char"], aspect["term"] is None, aspect["start_char"] or 0
