"""The gap between a reviewer's rating and the rating that their words suggest."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from ..errors import InputError, check_share
from ..evaluation.folds import assign_folds
from ..evaluation.groups import MIN_REVIEWS
from ..gold import Review
from ..models.heads.probabilities import log_odds
from ..records import SENTIMENTS, Aspect, OverallSentiment
from ..text.plain import has_letters

# Half a star of five.
DEAD_BAND = 0.25

Tone = list[float]


def read_tone(overall: OverallSentiment | None, aspects: Sequence[Aspect]) -> Tone | None:
    """What a pipeline found in the words, or None if there are none.

    These are a few sentiment scores. The encoder's vectors would predict ratings better, but
    they tell the language, and a model that knows the language is not blind to culture.
    """
    if overall is None:
        return None
    scores = [overall["scores"].get(sentiment, 0.0) for sentiment in SENTIMENTS]
    praise, blame = (
        sum(a["confidence"] for a in aspects if a["sentiment"] == sentiment)
        for sentiment in ("positive", "negative")
    )
    balance = (praise - blame) / (praise + blame + 1)
    return [*scores, *map(log_odds, scores), math.log1p(praise), math.log1p(blame), balance]


def rating_gaps(reviews: Sequence[Review], tones: Sequence[Tone | None]) -> list[float | None]:
    """Each review's rating, less the rating that other reviewers give with such words.

    That comes from a ridge regression on the other folds, which is not told the context. The
    gap is None for a review with no rating or no words. Words measure a stay only roughly, so
    better stays alone give a positive mean gap (regression to the mean).
    """
    rated = [i for i, review in enumerate(reviews) if review.rating is not None and tones[i]]
    if len(rated) < MIN_REVIEWS:
        raise InputError(
            f"Only {len(rated)} reviews have both words and a rating. It takes at least "
            f"{MIN_REVIEWS} to learn which rating words suggest."
        )
    features = np.array([tones[i] for i in rated])
    ratings = np.array([reviews[i].rating for i in rated], float)
    if np.abs(ratings).max() > 1:
        raise InputError(
            f"A rating of {np.abs(ratings).max():g} is outside the scale from -1 to 1. Convert "
            "ratings with SentimentMap(scale=...).polarity()."
        )
    folds = assign_folds([reviews[i].text for i in rated], ratings.round(1).tolist())
    suggested = np.zeros(len(rated))
    for fold in set(folds):
        held = folds == fold
        centre, mean = features[~held].mean(axis=0), ratings[~held].mean()
        known = features[~held] - centre
        weights = np.linalg.solve(known.T @ known + np.eye(len(centre)), known.T @ ratings[~held])
        suggested[held] = mean + (features[held] - centre) @ weights
    gaps = dict(zip(rated, (ratings - suggested.clip(-1, 1)).tolist(), strict=True))
    return [gaps.get(index) for index in range(len(reviews))]


def label_shifts(
    reviews: Sequence[Review], docs: Iterable[Doc], *, dead_band: float = DEAD_BAND
) -> list[Review]:
    """The reviews with their `shift`, and with the context that each one's Doc has.

    dead_band: A smaller gap is `aligned`. The rating scale is 2 wide.
    """
    check_share("dead_band", dead_band)
    found = [(_tone_of_words(doc), doc._.culture) for doc in docs]
    gaps = rating_gaps(reviews, [tone for tone, _ in found])
    return [
        replace(review, shift=None if gap is None else _shift(gap, dead_band), culture=culture)
        for review, gap, (_, culture) in zip(reviews, gaps, found, strict=True)
    ]


def _tone_of_words(doc: Doc) -> Tone | None:
    """Emoji alone have a verdict, but give the shift head nothing to read."""
    if not has_letters(doc.text):
        return None
    return read_tone(doc._.overall_sentiment, doc._.aspect_sentiment)


def _shift(gap: float, dead_band: float) -> str:
    if abs(gap) <= dead_band:
        return "aligned"
    return "understated" if gap > 0 else "overstated"
