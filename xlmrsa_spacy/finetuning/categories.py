"""Give a pipeline's heads the user's categories, each starting from its name and its examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..gold import Review, get_gold, set_gold
from ..io.categories import OTHER, is_other, name_key, name_words
from ..loading import find_component
from ..models.heads.category_matching import NO_CATEGORY, make_prototypes, match_categories
from ..pipeline.categorizer import Categorizer
from ..pipeline.extractor import AspectExtractor
from ..pipeline.head import Head
from ..pipeline.sentiment import Sentiment
from ..records import Aspect
from ..training.frozen import train_pipes

# Stricter than for names alone: most general reviews are about none of the user's categories.
_OTHER_RATE = 0.6
_EPOCHS, _LEARN_RATE = 4, 0.02
# How many times the user's texts are read in one of those epochs.
_REPEATS = 3


def category_names(reviews: Sequence[Review]) -> list[str]:
    return sorted({a["category"] for review in reviews for a in review.aspects if a["category"]})


def respell(reviews: Sequence[Review], known: Sequence[str]) -> list[Review]:
    """A category that the pipeline has, but for case or hyphens, takes the pipeline's spelling."""
    spellings = {name_key(name): name for name in known}

    def respelled(aspect: Aspect) -> Aspect:
        own = aspect["category"]
        return aspect | {"category": own and spellings.get(name_key(own), own)}

    return [replace(review, aspects=[*map(respelled, review.aspects)]) for review in reviews]


def choose_labels(known: Sequence[str], names: Sequence[str], *, replacing: bool) -> list[str]:
    """The result's categories. Those that replace the known ones need `other` for the rest."""
    if not replacing:
        return sorted({*known, *names}) if set(names) - set(known) else list(known)
    if not names:
        raise InputError("The labels have no categories, so they cannot replace the pipeline's.")
    return sorted(names if any(map(is_other, names)) else [*names, OTHER])


def topic_head(nlp: Language) -> Categorizer | None:
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, Categorizer)), None)


def resize_heads(
    nlp: Language, start: str | Path, labels: Sequence[str], own: Sequence[Example]
) -> None:
    """Give the extractor and the sentiment head a row for each of `labels`.

    start: The pipeline that `nlp` was loaded from.
    """
    for kind in AspectExtractor, Sentiment:
        _resize(find_component(nlp, kind), start, labels, own)


def fit_categories(
    nlp: Language,
    known: Sequence[str],
    names: Sequence[str],
    *,
    own: Sequence[Example],
    general: Sequence[Doc],
) -> None:
    """Fit the extractor's rows for categories alone, on frozen vectors.

    They learn from the user's labels, and from the aspects of general reviews, of which a new
    category takes those whose topic vector matches it. The known rows learn too, or they would
    go on claiming the user's terms.

    known, names: The starting pipeline's categories, and the user's.
    own, general: Their Docs are from `encode`, before the heads were resized.
    """
    extractor = find_component(nlp, AspectExtractor)
    matched = _pseudo_label(nlp, known, extractor.labels, names, own, general)
    tagger = extractor.model.get_ref("head")
    shared = set(tagger.param_names) - set(tagger.attrs["label_params"])
    kept = {name: tagger.get_param(name).copy() for name in shared}
    train_pipes([extractor], [*own] * _REPEATS + matched, epochs=_EPOCHS, learn_rate=_LEARN_RATE)
    for name, value in kept.items():
        tagger.set_param(name, value)


def _resize(head: Head, start: str | Path, labels: Sequence[str], own: Sequence[Example]) -> None:
    """A known label keeps its parameters, and a new one gets the mean of the known ones'."""
    known, reserved = head.labels, len(head.RESERVED)
    nodes = head.model.get_ref("head").walk()
    params = [(node, name) for node in nodes for name in node.attrs.get("label_params", ())]
    means = [node.get_param(name)[reserved:].mean(axis=0) for node, name in params if known]
    head.initialize(lambda: own, labels=list(labels), pretrained=str(start))
    for (node, name), mean in zip(params, means, strict=False):
        for label in set(labels) - set(known):
            node.get_param(name)[head.rows[label]] = mean


def _pseudo_label(
    nlp: Language,
    known: Sequence[str],
    labels: Sequence[str],
    names: Sequence[str],
    own: Sequence[Example],
    general: Sequence[Doc],
) -> list[Example]:
    """The aspects that the pipeline found in general reviews, with categories from `labels`."""
    new = [name for name in names if name not in known and not is_other(name)]
    matches = iter(_match(nlp, new, own, general))
    other = next(filter(is_other, labels), None)

    def categorized(aspect: Aspect) -> Aspect:
        old, match = aspect["category"], next(matches, NO_CATEGORY)
        if old not in names and match != NO_CATEGORY:
            return aspect | {"category": new[match]}
        return aspect if old in labels else aspect | {"category": other}

    reviews = (
        Review(doc.text, [*map(categorized, doc._.aspect_sentiment)], frozenset({"implicit"}))
        for doc in general
    )
    return [
        Example(doc, set_gold(nlp.make_doc(doc.text), review))
        for doc, review in zip(general, reviews, strict=True)
    ]


def _match(
    nlp: Language, names: list[str], own: Sequence[Example], general: Sequence[Doc]
) -> list[int]:
    """For each general aspect, the index of its name or `NO_CATEGORY`. It takes a topic head."""
    if not (names and (head := topic_head(nlp))):
        return []
    aspects = [get_gold(example.reference).aspects for example in own]
    examples = head.aspect_vectors([example.predicted for example in own], aspects)
    categories = np.array([aspect["category"] for part in aspects for aspect in part], object)
    prototypes = make_prototypes(
        [
            np.vstack([vector, examples[categories == name]])
            for name, vector in zip(names, head.text_vectors(map(name_words, names)), strict=True)
        ]
    )
    vectors = head.vectors_in_context(general, [doc._.aspect_sentiment for doc in general])
    calibration = head.cfg["calibration"]
    return match_categories(vectors, prototypes, calibration, other_rate=_OTHER_RATE).tolist()
