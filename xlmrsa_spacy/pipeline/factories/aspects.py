"""Factories of the encoder, its two heads, and the component that wraps a whole pipeline."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ...loading import DEFAULT_PIPELINE

RESULTS = ["doc._.aspect_sentiment", "doc._.category_sentiment", "doc._.overall_sentiment"]
OUTPUT_SETTINGS = {"spans_key": "xlmrsa_aspects", "threshold": 0.0}


def head_config(architecture: str) -> dict[str, Any]:
    """A head's model, listening to the encoder. It takes its width from the vectors."""
    return {"@architectures": architecture, "tok2vec": {"@architectures": "xlmrsa.Listener.v1"}}


@Language.factory(
    "xlmrsa",
    assigns=[*RESULTS, "doc._.detected_language", "doc._.culture_shift", "doc.spans"],
    default_config={
        "pipeline": DEFAULT_PIPELINE,
        "aspects_from": None,
        "spans_key": OUTPUT_SETTINGS["spans_key"],
        "threshold": None,
        "categories": None,
    },
)
def make_xlmrsa(
    nlp: Language,
    name: str,
    pipeline: str,
    aspects_from: str | None,
    spans_key: str,
    threshold: float | None,
    categories: Any,
) -> Any:
    from ..host import Xlmrsa

    return Xlmrsa(
        name,
        pipeline=pipeline,
        aspects_from=aspects_from,
        spans_key=spans_key,
        threshold=threshold,
        categories=categories,
    )


@Language.factory(
    "xlmrsa_encoder",
    assigns=["doc.tensor"],
    default_config={"model": {"@architectures": "xlmrsa.Encoder.v1"}},
)
def make_encoder(nlp: Language, name: str, model: Model) -> Any:
    from ..encoder import Encoder

    return Encoder(nlp.vocab, model, name)


@Language.factory(
    "xlmrsa_aspect_extractor",
    assigns=["doc._.aspect_sentiment"],
    default_config={
        "model": head_config("xlmrsa.Extractor.v1"),
        "aspects_from": None,
        "term_threshold": 0.5,
        "category_weight": 0.5,
        "scorer": {"@scorers": "xlmrsa.ExtractorScorer.v1"},
    },
    default_score_weights={"spans_terms_f": 0.0},
)
def make_extractor(
    nlp: Language,
    name: str,
    model: Model,
    aspects_from: str | None,
    term_threshold: float,
    category_weight: float,
    scorer: Callable | None,
) -> Any:
    from ..extractor import AspectExtractor

    return AspectExtractor(
        nlp.vocab,
        model,
        name,
        aspects_from=aspects_from,
        term_threshold=term_threshold,
        category_weight=category_weight,
        scorer=scorer,
    )


@Language.factory(
    "xlmrsa_sentiment",
    assigns=[*RESULTS, "doc.spans"],
    default_config={
        "model": head_config("xlmrsa.Sentiment.v1"),
        **OUTPUT_SETTINGS,
        "loss_weight": 1.0,
        "scorer": {"@scorers": "xlmrsa.SentimentScorer.v1"},
    },
    default_score_weights={"spans_aspects_f": 0.5, "spans_triplets_f": 0.3, "overall_acc": 0.2},
)
def make_sentiment(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float,
    loss_weight: float,
    scorer: Callable | None,
) -> Any:
    from ..sentiment import Sentiment

    return Sentiment(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        loss_weight=loss_weight,
        scorer=scorer,
    )


@Language.factory("xlmrsa_fallback", assigns=["doc._.aspect_sentiment", "doc._.category_sentiment"])
def make_fallback(nlp: Language, name: str) -> Any:
    from ..fallback import Fallback

    return Fallback(nlp, name)


@Language.factory(
    "xlmrsa_categorizer",
    assigns=["doc._.aspect_sentiment", "doc._.category_sentiment"],
    default_config={
        "model": head_config("xlmrsa.Topics.v1"),
        "loss_weight": 0.5,
        "other_rate": 0.2,
    },
)
def make_categorizer(
    nlp: Language, name: str, model: Model, loss_weight: float, other_rate: float
) -> Any:
    from ..categorizer import Categorizer

    return Categorizer(nlp, model, name, loss_weight=loss_weight, other_rate=other_rate)


@Language.factory(
    "xlmrsa_distiller",
    default_config={"model": head_config("xlmrsa.Distiller.v1"), "vector_weight": 1.0},
)
def make_distiller(nlp: Language, name: str, model: Model, vector_weight: float) -> Any:
    from ..distiller import Distiller

    return Distiller(nlp.vocab, model, name, vector_weight=vector_weight)


@Language.factory("xlmrsa_cleaner", assigns=["doc.tensor"])
def make_cleaner(nlp: Language, name: str) -> Any:
    from ..cleaner import clear_vectors

    return clear_vectors
