"""Active learning, for finetune.py to compare with random sentences: uncertain and varied ones."""

from collections.abc import Iterable, Iterator

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import to_numpy

from xlmrsa_spacy.analysis.results import Request, chunk_requests
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.loading import component_names
from xlmrsa_spacy.models.heads.categories import unit
from xlmrsa_spacy.pipeline.cleaner import cleaner_names
from xlmrsa_spacy.pipeline.fallback import Fallback
from xlmrsa_spacy.pipeline.host import Xlmrsa

# The pipeline reads a random pool of this many sentences for each one that is wanted.
_POOL_FACTOR = 25
# A sentence of which the pipeline is sure can still be wrong, so it keeps a chance.
_LEAST_DOUBT = 0.1
_LEAST_DISTANCE = 1e-6


def choose_sentences(
    nlp: Language, texts: Iterable[str], count: int, *, seed: int = 0
) -> list[str]:
    """`count` of the distinct `texts`, or all if there are fewer. Each is taken as one sentence.

    They are drawn as k-means++ draws its centres, weighted by the pipeline's uncertainty: a
    sentence is likelier the further its vector is from those already drawn. So the first n are
    themselves a varied choice.
    """
    if count < 1:
        raise InputError(f"count is {count}; ask for at least one sentence.")
    if isinstance(texts, str):
        raise InputError("texts is one string. Give a list of sentences.")
    random = np.random.default_rng(seed)
    distinct = list(dict.fromkeys(texts))
    pool = [distinct[row] for row in random.permutation(len(distinct))[: _POOL_FACTOR * count]]
    if not pool:
        return []
    doubts, means = zip(*((_doubt(doc), _mean(doc)) for doc in _read(nlp, pool)), strict=True)
    vectors = np.array(np.broadcast_arrays(*means))
    vectors = unit(vectors - vectors.mean(axis=0))
    weights = np.maximum(doubts, _LEAST_DOUBT) ** 2
    distances = np.full(len(pool), 2.0)
    chosen = []
    for _ in range(min(count, len(pool))):
        odds = weights * np.maximum(distances, _LEAST_DISTANCE)
        row = random.choice(len(pool), p=odds / odds.sum())
        chosen.append(pool[row])
        weights[row] = 0
        distances = np.minimum(distances, 1 - vectors @ vectors[row])
    return chosen


def _read(nlp: Language, texts: list[str]) -> Iterator[Doc]:
    """Docs that keep the encoder's vectors. Each is valid only until the next is asked for."""
    nlp = next((own.nlp for _, own in nlp.pipeline if isinstance(own, Xlmrsa)), nlp)
    # A fallback's confidence is always about a half, even for "Nice".
    unwanted = [*cleaner_names(nlp), *component_names(nlp, Fallback)]
    for chunk in chunk_requests(map(Request, texts)):
        with nlp.memory_zone():
            yield from nlp.pipe((request.text for request in chunk), disable=unwanted)


def _doubt(doc: Doc) -> float:
    """The chance that the least sure aspect is wrong, or without one, that a complaint is lost."""
    overall = doc._.overall_sentiment
    if aspects := doc._.aspect_sentiment:
        return 1 - min(aspect["confidence"] for aspect in aspects)
    return overall["scores"].get("negative", 0.0) if overall else 0.0


def _mean(doc: Doc) -> np.ndarray:
    """(width,) The mean of the tokens' vectors. One zero if the pipeline leaves none."""
    vectors = doc.tensor
    return to_numpy(vectors).mean(axis=0) if vectors.size else np.zeros(1, np.float32)
