"""Read terms, categories, implicit aspects and opinion words from the tagger's scores.

A word is inside a term or not, and a second score says where one term directly follows another.
Unlike BIO tags, that still works when several tokens share one word piece, as Chinese
characters do. An implicit aspect is anchored at the word that speaks for it most strongly.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .extractor import (
    IMPLICIT_CATEGORY,
    IN_OPINION,
    IN_TERM,
    LINK_DISTANCE,
    LINK_KEY,
    LINK_QUERY,
    NEW_TERM,
    TERM_CATEGORY,
)
from .pairs import Pairs, distances, expand
from .probabilities import sigmoid
from .words import Words

# F1 is highest when a prediction is kept at somewhat under even odds.
_IMPLICIT_THRESHOLD = 0.4
_OPINION_THRESHOLD = 0.3


class ScoredSpan(NamedTuple):
    """An aspect in words: a term, or the anchor of an implicit aspect."""

    words: range
    probability: float


def find_terms(scores: np.ndarray, words: Words, *, threshold: float) -> list[ScoredSpan]:
    inside = sigmoid(scores[:, IN_TERM])
    joins = 1 - sigmoid(scores[:, NEW_TERM])
    joins[words.sentence_starts] = 0
    chosen = inside > threshold
    continues = np.append(chosen & np.roll(chosen, 1) & (joins > 0.5), False)
    starts = np.flatnonzero(chosen & ~continues[:-1]).tolist()
    stops = (np.flatnonzero(chosen & ~continues[1:]) + 1).tolist()
    # A span is right if its weakest word is in it and neither neighbour is.
    clear_before = (1 - np.roll(inside, 1) * joins).tolist()
    clear_after = [*(1 - inside * joins).tolist(), 1.0]
    weakest = inside.tolist()
    return [
        ScoredSpan(range(a, b), min(weakest[a:b]) * clear_before[a] * clear_after[b])
        for a, b in zip(starts, stops, strict=True)
    ]


def find_implicit(scores: np.ndarray, words: Words) -> list[tuple[ScoredSpan, int]]:
    """Implicit aspects, each with its category: at most one for a category in a sentence."""
    logits = scores[:, IMPLICIT_CATEGORY]
    probabilities = sigmoid(np.maximum.reduceat(logits, words.sentence_starts))
    return [
        (
            ScoredSpan(
                anchor(scores, words.sentences[sentence].words, category),
                float(probabilities[sentence, category]),
            ),
            category,
        )
        for sentence, category in np.argwhere(probabilities > _IMPLICIT_THRESHOLD).tolist()
    ]


def likeliest_implicit(scores: np.ndarray, scope: range) -> tuple[range, int]:
    """The anchor and the category of the likeliest implicit aspect in `scope`, however unlikely."""
    logits = scores[scope.start : scope.stop, IMPLICIT_CATEGORY]
    word, category = divmod(int(logits.argmax()), logits.shape[1])
    return range(scope.start + word, scope.start + word + 1), category


def anchor(scores: np.ndarray, scope: range, category: int) -> range:
    """The word of `scope` that speaks most strongly for an implicit aspect of this category."""
    word = scope.start + int(
        scores[scope.start : scope.stop, IMPLICIT_CATEGORY][:, category].argmax()
    )
    return range(word, word + 1)


def pool(scores: np.ndarray, spans: Sequence[range]) -> tuple[np.ndarray, Callable]:
    """The (spans, columns) mean scores, and a callback that adds their gradient to an array."""
    members = expand(spans)
    lengths = np.diff(members.bounds)[:, None].astype(np.float32)

    def backprop(d_pooled: np.ndarray, d_scores: np.ndarray) -> None:
        np.add.at(d_scores, members.words, (d_pooled / lengths)[members.owners])

    return np.add.reduceat(scores[members.words], members.bounds[:-1]) / lengths, backprop


def choose_categories(pooled: np.ndarray) -> list[list[int]]:
    """Each term's likeliest category, followed by any other that is likely."""
    logits = pooled[:, TERM_CATEGORY]
    if not logits.size:
        return [[] for _ in pooled]
    chosen = [[best] for best in logits.argmax(axis=1).tolist()]
    for term, category in np.argwhere(logits > 0).tolist():
        if category != chosen[term][0]:
            chosen[term].append(category)
    return chosen


def link_opinions(
    scores: np.ndarray, pooled: np.ndarray, spans: Sequence[range], words: Words
) -> tuple[Pairs, np.ndarray, Callable]:
    """For each span and each word around it, the logit that the word carries its judgement.

    The callback adds the logits' gradient to those of `pooled` and `scores`.
    """
    pairs = expand([words.around(span) for span in spans])
    buckets = LINK_DISTANCE.start + distances(pairs, spans)
    queries, keys = pooled[pairs.owners, LINK_QUERY], scores[pairs.words, LINK_KEY]
    logits = np.einsum("ij,ij->i", queries, keys)
    logits += scores[pairs.words, IN_OPINION] + pooled[pairs.owners, buckets]

    def backprop(d_logits: np.ndarray, d_pooled: np.ndarray, d_scores: np.ndarray) -> None:
        np.add.at(d_pooled[:, LINK_QUERY], pairs.owners, d_logits[:, None] * keys)
        np.add.at(d_pooled, (pairs.owners, buckets), d_logits)
        np.add.at(d_scores[:, LINK_KEY], pairs.words, d_logits[:, None] * queries)
        np.add.at(d_scores[:, IN_OPINION], pairs.words, d_logits)

    return pairs, logits, backprop


def find_opinions(
    scores: np.ndarray, pooled: np.ndarray, spans: Sequence[range], words: Words
) -> list[range]:
    """For each span, the run of opinion words around the likeliest one. It may be empty."""
    pairs, logits, _ = link_opinions(scores, pooled, spans, words)
    probabilities, word_at = sigmoid(logits).tolist(), pairs.words.tolist()
    opinions = []
    for start, stop in pairwise(pairs.bounds.tolist()):
        own = probabilities[start:stop]
        best = max(own)
        first = last = own.index(best)
        while first > 0 and own[first - 1] > best / 2:
            first -= 1
        while last + 1 < len(own) and own[last + 1] > best / 2:
            last += 1
        sentence = words.sentence_of(word_at[start + own.index(best)]).words
        found = range(
            max(word_at[start + first], sentence.start),
            min(word_at[start + last] + 1, sentence.stop),
        )
        opinions.append(found if best > _OPINION_THRESHOLD else range(0))
    return opinions
