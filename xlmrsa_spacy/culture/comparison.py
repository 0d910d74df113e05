"""From reviews to a comparison of their contexts."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from spacy.language import Language

from ..analysis.results import Request, Result, analyze_texts
from ..errors import InputError
from ..evaluation.groups import MIN_REVIEWS, Observation
from ..gold import Review
from ..records import SENTIMENTS
from ..report.terms import group_key
from .gaps import rating_gaps, read_tone

UNKNOWN = "unknown"


def is_language(group: str) -> bool:
    """Whether the group is what a review gets for want of a context."""
    return group == UNKNOWN or group.startswith("lang:")


def observe(nlp: Language, reviews: Sequence[Review]) -> list[Observation]:
    """What `compare_groups` takes. A review's group is its `culture`, or else its language.

    Names that differ only in case, accents or spacing are one group, under the commonest spelling.
    """
    requests = (Request(review.text, review.culture) for review in reviews)
    return observe_results(reviews, list(analyze_texts(nlp, requests, culture_shift=False)))


def observe_results(reviews: Sequence[Review], results: Sequence[Result]) -> list[Observation]:
    """As `observe`, for reviews that have been analysed. Too few ratings give no gaps."""
    labels = {
        overall["sentiment"] for result in results if (overall := result["overall_sentiment"])
    }
    if foreign := sorted(labels - set(SENTIMENTS)):
        raise InputError(
            f"Groups are compared by sentiment, and these results have the labels "
            f"{', '.join(foreign[:5])}. Analyse the reviews with a sentiment pipeline."
        )
    names = [
        " ".join(str(review.culture or result["culture"] or UNKNOWN).split())
        for review, result in zip(reviews, results, strict=True)
    ]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        spellings[group_key(name)][name] += 1
    tones = [read_tone(r["overall_sentiment"], r["aspect_sentiment"]) for r in results]
    rated = sum(r.rating is not None and bool(t) for r, t in zip(reviews, tones, strict=True))
    # A single group is `compare_groups`' error to name.
    enough = len(spellings) > 1 and rated >= MIN_REVIEWS
    gaps = rating_gaps(reviews, tones) if enough else [None] * len(reviews)
    # Groups that are languages cannot be compared within one.
    by_language = all(map(is_language, names))
    return [
        Observation(
            spellings[group_key(name)].most_common(1)[0][0],
            overall["sentiment"] if (overall := result["overall_sentiment"]) else None,
            {key: verdict["sentiment"] for key, verdict in result["category_sentiment"].items()},
            gap,
            None if by_language else result["detected_language"],
        )
        for name, result, gap in zip(names, results, gaps, strict=True)
    ]
