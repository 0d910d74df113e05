"""The extractor's loss. Each kind of label counts only for the texts that have it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ...gold import Review
from ...records import term_offsets
from .extractor import IMPLICIT_CATEGORY, IN_TERM, NEW_TERM, TERM_CATEGORY
from .extractor_decoding import anchor, link_opinions, pool
from .probabilities import binary_loss
from .words import Words

OPINION_WEIGHT = 0.3


def extractor_loss(
    scores: np.ndarray,
    words: Words,
    reviews: Sequence[Review],
    labels: Mapping[str, int],
    *,
    category_weight: float,
) -> tuple[float, np.ndarray]:
    """The summed loss of the tagger's (words, columns) scores, and its gradient."""
    gradient = np.zeros_like(scores)
    targets = _Targets(scores, words, labels)
    for doc, review in enumerate(reviews):
        targets.add(doc, review)

    loss, gradient[:, [IN_TERM, NEW_TERM]] = binary_loss(
        scores[:, [IN_TERM, NEW_TERM]], targets.tags, targets.tag_weights
    )
    implicit_loss, gradient[:, IMPLICIT_CATEGORY] = binary_loss(
        scores[:, IMPLICIT_CATEGORY], targets.implicit, targets.implicit_weights
    )
    loss += implicit_loss
    if targets.categories:
        loss += _category_loss(scores, gradient, targets.categories, category_weight)
    if targets.opinions:
        loss += _opinion_loss(scores, gradient, targets.opinions, words)
    return loss, gradient


class _Targets:
    """What the gold labels of a batch ask of each word. A weight of zero masks a score."""

    def __init__(self, scores: np.ndarray, words: Words, labels: Mapping[str, int]) -> None:
        self.scores, self.words, self.labels = scores, words, labels
        self.tags, self.tag_weights = np.zeros((2, len(words), 2), np.float32)
        self.implicit, self.implicit_weights = np.zeros((2, len(words), len(labels)), np.float32)
        self.categories: dict[range, list[int]] = defaultdict(list)
        self.opinions: dict[range, list[range]] = defaultdict(list)
        self._sentences = defaultdict(list)
        for sentence in words.sentences:
            self._sentences[sentence.doc].append(sentence.words)

    def add(self, doc: int, review: Review) -> None:
        if "implicit" in review.complete:
            for sentence in self._sentences[doc]:
                logits = self.scores[sentence.start : sentence.stop, IMPLICIT_CATEGORY]
                strongest = sentence.start + logits.argmax(axis=0)
                self.implicit_weights[strongest, np.arange(len(self.labels))] = 1
        terms = []
        for aspect in review.aspects:
            category = self.labels.get(aspect["category"] or "")
            offsets = term_offsets(aspect)
            scope, term = self.words.scope_of(doc, aspect)
            span = term if offsets else scope
            if span and offsets:
                terms.append(span)
                if category is not None:
                    self.categories[span].append(category)
            elif span and category is not None and "implicit" in review.complete:
                span = self._add_implicit(span, category)
            else:
                continue
            if "opinions" in review.complete:
                self.opinions[span].append(self.words.opinion_of(doc, aspect))
        if "terms" in review.complete:
            self._add_terms(self.words.docs[doc], terms)

    def _add_implicit(self, scope: range, category: int) -> range:
        # The label may cover several sentences. One of them must hold it, and the others may.
        word = anchor(self.scores, scope, category)
        covered = slice(scope.start, scope.stop), category
        self.implicit_weights[covered] = self.implicit[covered]
        self.implicit[word.start, category] = self.implicit_weights[word.start, category] = 1
        return word

    def _add_terms(self, doc: range, terms: list[range]) -> None:
        tags, weights = self.tags[doc.start : doc.stop], self.tag_weights[doc.start : doc.stop]
        for term in terms:
            self.tags[term.start : term.stop, 0] = self.tags[term.start, 1] = 1
        for term in terms:
            self.tags[term.start + 1 : term.stop, 1] = 0
        weights[:, 0] = 1
        weights[1:, 1] = tags[1:, 0] * tags[:-1, 0]


def _category_loss(
    scores: np.ndarray, gradient: np.ndarray, gold: dict[range, list[int]], weight: float
) -> float:
    pooled, backprop = pool(scores, list(gold))
    truth, d_pooled = np.zeros_like(pooled[:, TERM_CATEGORY]), np.zeros_like(pooled)
    for row, categories in enumerate(gold.values()):
        truth[row, categories] = 1
    loss, d_pooled[:, TERM_CATEGORY] = binary_loss(pooled[:, TERM_CATEGORY], truth, weight)
    backprop(d_pooled, gradient)
    return loss


def _opinion_loss(
    scores: np.ndarray, gradient: np.ndarray, gold: dict[range, list[range]], words: Words
) -> float:
    pooled, backprop_pool = pool(scores, list(gold))
    pairs, logits, backprop_links = link_opinions(scores, pooled, list(gold), words)
    opinions = list(gold.values())
    truth = [
        any(word in opinion for opinion in opinions[owner])
        for word, owner in zip(pairs.words.tolist(), pairs.owners.tolist(), strict=True)
    ]
    loss, d_logits = binary_loss(logits, np.array(truth, np.float32), OPINION_WEIGHT)
    d_pooled = np.zeros_like(pooled)
    backprop_links(d_logits, d_pooled, gradient)
    backprop_pool(d_pooled, gradient)
    return loss
