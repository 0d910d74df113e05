"""`xlmrsa_fallback`: an implicit aspect for a text that plainly holds an opinion and has none."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..records import Aspect
from ..verdicts import category_verdicts
from .batching import PredictingPipe
from .extractor import AspectExtractor
from .sentiment import Sentiment
from .spans import given_terms

# From this probability of praise or of complaint, a text holds an opinion.
_OPINIONATED = 0.8
# That opinion is about as likely as not to be the likeliest implicit aspect.
_PROBABILITY = 0.5


class Fallback(PredictingPipe):
    """A bare "Nice" may be about anything, so no category reaches the extractor's threshold.

    Such a text gets the likeliest one, with its overall sentiment.
    """

    def __init__(self, nlp: Language, name: str) -> None:
        self._nlp, self.name = nlp, name

    def predict(self, docs: Sequence[Doc]) -> list[Aspect | None]:
        enabled = [component for _, component in self._nlp.pipeline]
        extractor = next((own for own in enabled if isinstance(own, AspectExtractor)), None)
        sentiment = next((own for own in enabled if isinstance(own, Sentiment)), None)
        if extractor is None or sentiment is None:
            return [None] * len(docs)
        silent = [
            doc
            for doc in docs
            if _is_unheard(doc, sentiment.threshold)
            and given_terms(doc, extractor.aspects_from) is None
        ]
        found = dict(zip(silent, extractor.likeliest_implicit(silent), strict=True))
        return [found.get(doc) for doc in docs]

    def set_annotations(self, docs: Sequence[Doc], aspects: Sequence[Aspect | None]) -> None:
        for doc, aspect in zip(docs, aspects, strict=True):
            if aspect:
                overall = doc._.overall_sentiment
                verdict = {key: overall[key] for key in ("sentiment", "score")}
                confidence = round(_PROBABILITY * overall["confidence"], 4)
                doc._.aspect_sentiment = [aspect | verdict | {"confidence": confidence}]
                doc._.category_sentiment = category_verdicts(doc._.aspect_sentiment)


def _is_unheard(doc: Doc, threshold: float) -> bool:
    overall = doc._.overall_sentiment
    if doc._.aspect_sentiment or not overall or overall["sentiment"] == "neutral":
        return False
    return (
        overall["confidence"] > _OPINIONATED and _PROBABILITY * overall["confidence"] >= threshold
    )
