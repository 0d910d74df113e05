"""From a trained pipeline to one that is ready to ship: int8 weights and honest confidences."""

import gzip
import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ..errors import require_extra
from ..evaluation.confidence import outcomes
from ..evaluation.prediction import predict
from ..gold import Review
from ..loading import component_names, find_component
from ..models.encoder.architecture import read_pieces
from ..models.encoder.piece_tokenizers import to_sentencepiece
from ..models.heads.probabilities import log_odds, sigmoid
from ..pipeline.categorizer import Categorizer
from ..pipeline.distiller import Distiller
from ..pipeline.encoder import Encoder
from ..pipeline.fallback import Fallback
from ..pipeline.sentiment import Sentiment
from ..records import Aspect, term_offsets
from ..text.plain import plain

_SAMPLE_TEXTS = 1500
_FEWEST_OUTCOMES = 30


def remove_distillers(nlp: Language) -> None:
    """They only train, and name a folder that the pipeline's users will not have."""
    for name, component in nlp.components:
        if isinstance(component, Distiller):
            nlp.remove_pipe(name)


def can_quantize(nlp: Language) -> bool:
    """Only a whole `xlmrsa_encoder` can be: not an adapter, and not spacy-transformers' own."""
    encoders = (component for _, component in nlp.components if isinstance(component, Encoder))
    return any(not encoder.shim.initial.base for encoder in encoders)


def quantize_encoder(nlp: Language, reviews: Sequence[Review]) -> None:
    """Give the encoder int8 weights, scaled for texts like these."""
    require_extra("train", "torch", "onnx", "onnxscript", feature="Quantising")
    from ..models.encoder.quantization.export import quantize

    encoder = find_component(nlp, Encoder)
    sample = random.Random(0).sample(reviews, min(len(reviews), _SAMPLE_TEXTS))
    pieces = read_pieces(encoder.model, [nlp.make_doc(review.text) for review in sample])
    encoder.shim.set_weights(quantize(encoder.shim.get_weights(), pieces))


def convert_tokenizer(nlp: Language, reviews: Sequence[Review]) -> bool:
    """Store a whole encoder's tokenizer as a sentencepiece model, if that splits these texts alike.

    Returns whether the encoder has one now.
    """
    shim = find_component(nlp, Encoder).shim
    weights = shim.get_weights()
    if weights.sentencepiece:
        return True
    model = to_sentencepiece(weights.tokenizer_json(), [plain(r.text).text for r in reviews])
    if model:
        shim.set_weights(
            replace(weights, tokenizer=b"", sentencepiece=gzip.compress(model, mtime=0))
        )
    return bool(model)


def calibrate_confidence(nlp: Language, reviews: Sequence[Review]) -> None:
    """Fit the confidence of each kind of aspect to how often it is right on held-out texts."""
    sentiment = find_component(nlp, Sentiment)
    sentiment.cfg["calibration"] = {}
    threshold, sentiment.threshold = sentiment.threshold, 0.0
    labelled = [review for review in reviews if review.aspects or review.complete]
    # The gold categories are the extractor's, and a fallback's confidence is not calibrated.
    later = component_names(nlp, Categorizer, Fallback)
    with nlp.select_pipes(disable=later):
        found = outcomes((review, doc._.aspect_sentiment) for review, doc in predict(nlp, labelled))
    # Every term that is given can be judged, whether or not the corpus lists all terms.
    given = [
        replace(review, complete=frozenset({"terms"}))
        for review in labelled
        if any(map(term_offsets, review.aspects))
    ]
    kinds = {
        "explicit": [outcome for outcome in found if outcome[0]["term"] is not None],
        "implicit": [outcome for outcome in found if outcome[0]["term"] is None],
        "named": outcomes(
            (review, doc._.aspect_sentiment)
            for review, doc in predict(nlp, given, given_terms=True)
        ),
    }
    sentiment.threshold = threshold
    sentiment.cfg["calibration"] = {
        kind: _fit_platt(judged)
        for kind, judged in kinds.items()
        if len(judged) >= _FEWEST_OUTCOMES
    }


def _fit_platt(judged: list[tuple[Aspect, bool]]) -> list[float]:
    """The slope and intercept of a logistic regression, drawn gently towards no change."""
    features = np.array([(log_odds(aspect["confidence"]), 1) for aspect, _ in judged])
    right = np.array([right for _, right in judged])
    unchanged = np.array([1.0, 0.0])
    # Newton's method with the bound on the curvature (Böhning and Lindsay, 1988) cannot overshoot.
    curvature = features.T @ features / 4 + np.eye(2)
    weights = unchanged
    for _ in range(200):
        gradient = features.T @ (sigmoid(features @ weights) - right) + weights - unchanged
        weights = weights - np.linalg.solve(curvature, gradient)
    return weights.round(4).tolist()
