"""`xlmrsa_aspect_extractor`: terms, categories, implicit aspects and opinion words."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import InputError, check_share
from ..gold import Review
from ..models.heads import extractor_decoding
from ..models.heads.extractor_loss import extractor_loss
from ..models.heads.words import Answers, Words
from ..records import Aspect, Candidate, Offsets, make_aspect, text_order
from ..text.boundaries import whole_words
from .head import Head
from .spans import NamedTerms, given_terms
from .trainable import Scorer

# Each is paired with up to a hundred words around it.
_TARGETS_AT_ONCE = 2048


class _Target(NamedTuple):
    """A term, or the anchor of an implicit aspect. One that the caller named has no probability."""

    words: range
    probability: float | None
    term: Offsets | None
    category: str | None = None


class AspectExtractor(Head):
    """Writes `doc._.aspect_sentiment` as `Candidate`s, for `xlmrsa_sentiment` to judge.

    No terms are sought in a Doc that has `doc._.named_terms`, nor with `aspects_from`, a span
    group's key or "ents": those are the terms.

    term_threshold: The probability from which a word is part of a term.
    category_weight: The weight of a term's category in the loss.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        aspects_from: str | None,
        term_threshold: float,
        category_weight: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.aspects_from = aspects_from
        self.term_threshold = check_share("term_threshold", term_threshold)
        self.category_weight = category_weight

    def set_annotations(self, docs: Sequence[Doc], answers: Answers) -> None:
        words, _, scores = answers
        candidates: list[list[Candidate]] = [[] for _ in docs]
        named = [given_terms(doc, self.aspects_from) for doc in docs]
        targets = _locate(named, words, candidates) + [
            target
            for target in (self._find(words, scores) if words else ())
            if named[words.sentence_of(target.words.start).doc] is None
        ]
        for number, probability, aspect in self._describe(targets, words, scores):
            candidates[number].append(_candidate(aspect, probability))
        for doc, own in zip(docs, candidates, strict=True):
            doc._.aspect_sentiment = sorted(own, key=text_order)

    def likeliest_implicit(self, docs: Sequence[Doc]) -> list[Aspect | None]:
        """Each Doc's likeliest implicit aspect, however unlikely. None for one without words."""
        if not (docs and self.labels):
            return [None] * len(docs)
        words, _, scores = self.predict(docs)
        anchors = (extractor_decoding.likeliest_implicit(scores, own) for own in words.docs if own)
        targets = [_Target(anchor, 0.0, None, self.labels[row]) for anchor, row in anchors]
        found = {doc: aspect for doc, _, aspect in self._describe(targets, words, scores)}
        return [found.get(doc) for doc in range(len(docs))]

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        return extractor_loss(
            answers.scores, answers.words, reviews, self.rows, category_weight=self.category_weight
        )

    def _find(self, words: Words, scores: np.ndarray) -> list[_Target]:
        labels = self.labels
        terms = extractor_decoding.find_terms(scores, words, threshold=self.term_threshold)
        return [_Target(*term, words.offsets(term.words)) for term in terms] + [
            _Target(*anchor, None, labels[category])
            for anchor, category in extractor_decoding.find_implicit(scores, words)
        ]

    def _describe(
        self, targets: Sequence[_Target], words: Words, scores: np.ndarray
    ) -> Iterator[tuple[int, float | None, Aspect]]:
        """For each category of each target: its Doc's number, its probability, and a record."""
        labels = self.labels
        for some in batched(targets, _TARGETS_AT_ONCE, strict=False):
            spans = [target.words for target in some]
            pooled, _ = extractor_decoding.pool(scores, spans)
            likely = extractor_decoding.choose_categories(pooled)
            opinions = extractor_decoding.find_opinions(scores, pooled, spans, words)
            for target, rows, opinion in zip(some, likely, opinions, strict=True):
                span, probability, term, known = target
                categories = [labels[row] for row in (rows[:1] if probability is None else rows)]
                doc = words.sentence_of(span.start).doc
                text = words.texts[doc]
                start, end = words.offsets(words.sentences_of(span, opinion))
                offsets: dict[str, Any] = {
                    "term": term,
                    "opinion": whole_words(text, words.offsets(opinion)) if opinion else None,
                    "sentence": (min(start, term[0]), max(end, term[1])) if term else (start, end),
                }
                for category in [known] if known or not categories else categories:
                    yield doc, probability, make_aspect(text, category=category, **offsets)


def _candidate(aspect: Aspect, probability: float | None) -> Candidate:
    confidence = 1.0 if probability is None else probability
    return {**aspect, "confidence": confidence, "probability": probability}


def _locate(
    named: Sequence[NamedTerms | None], words: Words, candidates: list[list[Candidate]]
) -> list[_Target]:
    """The caller's terms. One that covers no word goes straight to `candidates`."""
    targets = []
    for doc, terms in enumerate(named):
        for term, category in terms or ():
            if not 0 <= term[0] < term[1] <= len(words.texts[doc]):
                raise InputError(
                    f"doc._.named_terms has the offsets {term}, which are no span of its "
                    f"{len(words.texts[doc])} characters."
                )
            if span := words.locate(doc, term):
                targets.append(_Target(span, None, term, category))
            else:
                aspect = make_aspect(words.texts[doc], term=term, category=category, sentence=term)
                candidates[doc].append(_candidate(aspect, None))
    return targets
