"""`xlmrsa_sentiment`: the polarity of each aspect, of each category and of the whole review."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import check_share
from ..gold import Review
from ..models.heads.probabilities import calibrate, softmax, softmax_loss
from ..models.heads.sentiment import Query
from ..models.heads.words import Answers, Words
from ..records import (
    SENTIMENTS,
    Aspect,
    Polarity,
    overall_verdict,
    polarity_score,
)
from ..text.emoji import emoji_scores
from ..verdicts import category_verdicts
from .head import Head
from .spans import set_spans
from .trainable import Scorer

# The aspects that have no category: the review as a whole, and a term that is merely named.
OVERALL, NAMED = "<overall>", "<named>"

# The weight of a label that is inferred from the ones that a corpus gives.
_INFERRED = 0.3
_NO_WORDS: dict[Polarity, float] = {"positive": 0.0, "neutral": 1.0, "negative": 0.0}


class _Questions(list[Query]):
    """Queries, and for each what its answer is for: a record to fill in, or a gold label."""

    def __init__(self) -> None:
        self.targets: list = []

    def add(self, query: Query, target: object) -> None:
        if query.scope:
            self.append(query)
            self.targets.append(target)


class _Label(NamedTuple):
    sentiment: str
    weight: float = 1.0


class Sentiment(Head):
    """Judges those of `doc._.aspect_sentiment` that have no sentiment yet, and writes
    `doc._.category_sentiment`, `doc._.overall_sentiment` and `doc.spans[spans_key]`.

    threshold: Found aspects of lower confidence are left out. Named ones never are.
    loss_weight: Alpha in XLM-RSA's equation 23.
    """

    RESERVED = (OVERALL, NAMED)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        threshold: float,
        loss_weight: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.spans_key = spans_key
        self.threshold = check_share("threshold", threshold)
        self.loss_weight = check_share("loss_weight", loss_weight)
        self.cfg["calibration"] = {}

    def ask(self, docs: Sequence[Doc], words: Words) -> _Questions:
        questions, rows = _Questions(), self.rows
        for number, doc in enumerate(docs):
            questions.add(Query(words.docs[number], rows[OVERALL]), (number, None))
            for index, aspect in enumerate(doc._.aspect_sentiment):
                if aspect["sentiment"] is None:
                    category = NAMED if _probability(aspect) is None else aspect["category"]
                    query = _query(words, number, aspect, rows.get(category, rows[NAMED]))
                    questions.add(query, (number, index))
        return questions

    def set_annotations(self, docs: Sequence[Doc], answers: Answers) -> None:
        _, questions, scores = answers
        probabilities = softmax(scores) if questions else scores
        rows = {target: row for row, target in enumerate(questions.targets)}

        def answer(*target: int | None) -> dict[Polarity, float] | None:
            if target not in rows:
                return None
            return dict(zip(SENTIMENTS, probabilities[rows[target]].tolist(), strict=True))

        for number, doc in enumerate(docs):
            overall = answer(number, None) or emoji_scores(doc.text)
            judged = (
                own if own["sentiment"] else self._judge(own, answer(number, index))
                for index, own in enumerate(doc._.aspect_sentiment)
            )
            aspects = [aspect for aspect in judged if aspect]
            doc._.aspect_sentiment = aspects
            doc._.category_sentiment = category_verdicts(aspects)
            doc._.overall_sentiment = overall and overall_verdict(overall)
            set_spans(doc, self.spans_key)

    def _judge(self, candidate: Aspect, sentiments: dict[Polarity, float] | None) -> Aspect | None:
        """A new record, or None if it is under the threshold. Without words, it is neutral."""
        probability = _probability(candidate)
        sentiments = sentiments or _NO_WORDS
        sentiment = max(sentiments, key=sentiments.__getitem__)
        confidence = sentiments[sentiment] * (1.0 if probability is None else probability)
        found = "implicit" if candidate["term"] is None else "explicit"
        calibration = self.cfg["calibration"].get("named" if probability is None else found)
        if calibration and sentiments is not _NO_WORDS:
            confidence = calibrate(confidence, *calibration)
        confidence = round(confidence, 4)
        if probability is not None and confidence < self.threshold:
            return None
        record = {key: value for key, value in candidate.items() if key != "probability"}
        verdict = {"sentiment": sentiment, "confidence": confidence}
        return cast(Aspect, record | verdict | {"score": polarity_score(sentiments)})

    def ask_gold(self, reviews: Sequence[Review], words: Words) -> _Questions:
        questions, rows = _Questions(), self.rows
        for number, review in enumerate(reviews):
            if overall := _gold_overall(review):
                questions.add(Query(words.docs[number], rows[OVERALL]), overall)
            by_term = defaultdict(list)
            for aspect in review.aspects:
                if sentiment := aspect["sentiment"]:
                    query = _query(words, number, aspect, rows[aspect["category"] or NAMED])
                    questions.add(query, _Label(sentiment))
                    if aspect["term"] and aspect["category"]:
                        by_term[query._replace(label=rows[NAMED])].append(sentiment)
            for query, sentiments in by_term.items():
                if len(set(sentiments)) == 1:
                    questions.add(query, _Label(sentiments[0], _INFERRED))
        return questions

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        labels: list[_Label] = answers.questions.targets
        truth = np.array([SENTIMENTS.index(label.sentiment) for label in labels], np.int64)
        weights = np.array([label.weight for label in labels], np.float32)
        return softmax_loss(answers.scores, truth, weights * self.loss_weight)


def _query(words: Words, doc: int, aspect: Aspect, label: int) -> Query:
    scope, term = words.scope_of(doc, aspect)
    return Query(scope, label, term)


def _probability(aspect: Any) -> float | None:
    """That of a `Candidate`. A record that other code made has only its confidence."""
    return aspect.get("probability", aspect["confidence"])


def _gold_overall(review: Review) -> _Label | None:
    """The review's own verdict, or else the one that all of its opinions share."""
    if review.overall:
        return _Label(review.overall)
    sentiments = {aspect["sentiment"] for aspect in review.aspects} or {"neutral"}
    if review.complete >= {"terms", "implicit"} and len(sentiments) == 1:
        return _Label(sentiment, _INFERRED) if (sentiment := sentiments.pop()) else None
    return None
