"""Calibrate the cosine under which an aspect fits no category, on lists made of gold topics.

A user's categories are those of one trade, and so are a corpus's neighbouring texts. Each run of
texts therefore gives one list, its commonest topics, and each of these is left out in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import batched

import numpy as np

from ..gold import Review, get_topic
from ..io.categories import name_words
from ..models.heads.category_matching import QUANTILES, make_prototypes
from ..pipeline.categorizer import Categorizer
from ..records import opinion_offsets, term_offsets

_RUN_TEXTS, _LIST_SIZE, _EXAMPLES = 50, 10, 5
_FEWEST_ASPECTS = 30


def calibrate_other(head: Categorizer, reviews: Sequence[Review]) -> bool:
    """Save the threshold for each `other_rate`. With too few topics, only return False."""
    labelled = [review for review in reviews if any(map(get_topic, review.aspects))]
    cosines: dict[str, list[float]] = defaultdict(list)
    for run in batched(labelled, _RUN_TEXTS, strict=False):
        for kind, own in _left_out_cosines(head, run).items():
            cosines[kind] += own
    thresholds = {
        kind: np.quantile(own, QUANTILES).round(4).tolist()
        for kind, own in cosines.items()
        if len(own) >= _FEWEST_ASPECTS
    }
    head.cfg["calibration"] |= thresholds
    return bool(thresholds)


def _left_out_cosines(head: Categorizer, reviews: Sequence[Review]) -> dict[str, list[float]]:
    """For each aspect of a listed topic, its cosine with the nearest of the other topics."""
    docs = [doc for batch in head.encode(review.text for review in reviews) for doc in batch]
    topics = [get_topic(aspect) for review in reviews for aspect in review.aspects]
    listed = [topic for topic, _ in Counter(filter(None, topics)).most_common(_LIST_SIZE)]
    if len(listed) < 2:
        return {}
    vectors = head.vectors_in_context(docs, [review.aspects for review in reviews])
    is_own = np.array([[topic == name for name in listed] for topic in topics])
    counted = is_own.any(axis=1) & vectors.any(axis=1)
    sentences = defaultdict(list)
    for review, doc in zip(reviews, docs, strict=True):
        for sentence in doc.sents:
            if topic := _only_topic(review, sentence.start_char, sentence.end_char):
                sentences[topic].append(sentence.text)
    texts = [head.text_vectors([name_words(t), *sentences[t][:_EXAMPLES]]) for t in listed]
    cosines = {}
    for kind, own in ("names", [name[:1] for name in texts]), ("examples", texts):
        prototypes = make_prototypes(own)
        rivals = ~is_own & (np.array(prototypes.kinds) == kind)
        nearest = np.where(rivals, vectors @ prototypes.vectors.T, -1).max(axis=1)
        cosines[kind] = nearest[counted & rivals.any(axis=1)].tolist()
    return cosines


def _only_topic(review: Review, start: int, end: int) -> str | None:
    """The topic of the aspects between these characters, if they have one and the same."""
    topics = {
        get_topic(aspect)
        for aspect in review.aspects
        if start <= (term_offsets(aspect) or opinion_offsets(aspect) or (-1,))[0] < end
    }
    return topics.pop() if len(topics) == 1 else None
