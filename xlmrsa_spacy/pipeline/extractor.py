"""`xlmrsa_aspect_extractor`: terms, categories, implicit aspects and opinion words."""

from collections.abc import Sequence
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
from ..records import FALLBACK_PROBABILITY, Candidate, Offsets, make_aspect, text_order
from ..text.boundaries import whole_words
from .head import Head
from .spans import NamedTerms, given_terms
from .trainable import Scorer

# Each is paired with up to a hundred words around it.
_TARGETS_AT_ONCE = 2048


# A text with an aspect this likely will keep it, and needs no fallback.
_SURE = 0.9


class _Target(NamedTuple):
    """A term, or the anchor of an implicit aspect. One that the caller named has no probability."""

    words: range
    probability: float | None
    term: Offsets | None
    category: str | None = None
    fallback: bool = False


class AspectExtractor(Head):
    """Writes `doc._.aspect_sentiment` as `Candidate`s, for `xlmrsa_sentiment` to judge.

    No terms are sought in a Doc that has `doc._.named_terms`, nor with `aspects_from`, a span
    group's key or "ents": those are the terms.

    term_threshold: The probability from which a word is part of a term.
    fallback: Also offer a text's likeliest implicit aspect, for when no other is kept. "Nice"
        may be about anything, so no single category reaches its threshold.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        aspects_from: str | None,
        term_threshold: float,
        fallback: bool,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.aspects_from = aspects_from
        self.term_threshold = check_share("term_threshold", term_threshold)
        self.fallback = fallback

    def set_annotations(self, docs: Sequence[Doc], answers: Answers) -> None:
        words, _, scores = answers
        candidates: list[list[Candidate]] = [[] for _ in docs]
        named = [given_terms(doc, self.aspects_from) for doc in docs]
        targets = _locate(named, words, candidates) + [
            target
            for target in (self._find(words, scores) if words else ())
            if named[words.sentence_of(target.words.start).doc] is None
        ]
        for some in batched(targets, _TARGETS_AT_ONCE, strict=False):
            self._describe(some, words, scores, candidates)
        for doc, own in zip(docs, candidates, strict=True):
            doc._.aspect_sentiment = sorted(own, key=text_order)

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        return extractor_loss(answers.scores, answers.words, reviews, self.rows)

    def _find(self, words: Words, scores: np.ndarray) -> list[_Target]:
        labels = self.labels
        terms = extractor_decoding.find_terms(scores, words, threshold=self.term_threshold)
        found = [_Target(*term, words.offsets(term.words)) for term in terms] + [
            _Target(*anchor, None, labels[category])
            for anchor, category in extractor_decoding.find_implicit(scores, words)
        ]
        if not (self.fallback and labels):
            return found
        sure = {
            words.sentence_of(own.words.start).doc
            for own in found
            if (own.probability or 0) > _SURE
        }
        for doc, scope in enumerate(words.docs):
            if scope and doc not in sure:
                anchor, category = extractor_decoding.likeliest_implicit(scores, scope)
                found.append(_Target(anchor, FALLBACK_PROBABILITY, None, labels[category], True))
        return found

    def _describe(
        self,
        targets: Sequence[_Target],
        words: Words,
        scores: np.ndarray,
        candidates: list[list[Candidate]],
    ) -> None:
        """Add a record to `candidates` for each category of each target."""
        labels = self.labels
        spans = [target.words for target in targets]
        pooled, _ = extractor_decoding.pool(scores, spans)
        likely = extractor_decoding.choose_categories(pooled)
        opinions = extractor_decoding.find_opinions(scores, pooled, spans, words)
        for target, rows, opinion in zip(targets, likely, opinions, strict=True):
            span, probability, term, known, fallback = target
            categories = [labels[row] for row in (rows[:1] if probability is None else rows)]
            doc = words.sentence_of(span.start).doc
            start, end = words.offsets(words.sentences_of(span, opinion))
            candidates[doc] += [
                _candidate(
                    words.texts[doc],
                    probability,
                    fallback=fallback,
                    term=term,
                    category=category,
                    opinion=whole_words(words.texts[doc], words.offsets(opinion))
                    if opinion
                    else None,
                    sentence=(min(start, term[0]), max(end, term[1])) if term else (start, end),
                )
                for category in ([known] if known or not categories else categories)
            ]


def _candidate(
    text: str, probability: float | None, *, fallback: bool = False, **fields: Any
) -> Candidate:
    confidence = 1.0 if probability is None else probability
    own: Candidate = {
        **make_aspect(text, confidence=confidence, **fields),
        "probability": probability,
    }
    if fallback:
        own["fallback"] = True
    return own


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
                candidates[doc].append(
                    _candidate(words.texts[doc], None, term=term, category=category, sentence=term)
                )
    return targets
