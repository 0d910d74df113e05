"""Soft labels: the losses that draw a student's scores to its teacher's (Hinton et al. 2015)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Linear, Model

from .extractor import IMPLICIT_CATEGORY, IN_TERM, NEW_TERM, TERM_CATEGORY
from .extractor_decoding import link_opinions, pool
from .extractor_loss import OPINION_WEIGHT
from .probabilities import binary_loss, sigmoid, softmax
from .words import Words, with_words

# Both sides' logits are divided by this, so that the teacher's second thoughts count too.
TEMPERATURE = 2.0
_CATEGORY_WEIGHT = 0.5


@registry.architectures("xlmrsa.Distiller.v1")
def build_distiller(tok2vec: Model) -> Model:
    """Each word's own vector, followed by a linear guess at the teacher's."""
    head = Model("xlmrsa_distiller", _forward, init=_initialize, layers=[Linear()])
    return with_words(tok2vec, head)


def _initialize(model: Model, X: Any, Y: Any) -> None:
    model.layers[0].initialize(X=X, Y=Y)


def _forward(model: Model, inputs: tuple[Any, Any], is_train: bool) -> tuple[Any, Callable]:
    X, _ = inputs
    xp = model.ops.xp
    guess, backprop_guess = model.layers[0](X, is_train)

    def backprop(gradient: Any) -> Any:
        dX, d_guess = xp.hsplit(gradient, [X.shape[1]])
        return dX + backprop_guess(xp.ascontiguousarray(d_guess))

    return xp.hstack([X, guess]), backprop


def extractor_distillation_loss(
    scores: np.ndarray,
    teacher: np.ndarray,
    words: Words,
    taught: np.ndarray,
    spans: Sequence[range],
    temperature: float = TEMPERATURE,
) -> tuple[float, np.ndarray]:
    """The summed loss of the tagger's (words, columns) scores, and its gradient.

    taught: (words,) Whether the teacher's scores for a word count.
    spans: The terms, and the anchors of implicit aspects, whose opinion words are compared.
    """
    gradient = np.zeros_like(scores)
    inside = sigmoid(teacher[:, IN_TERM]) * taught
    loss = 0.0
    for columns, weights in (
        (IN_TERM, taught),
        (NEW_TERM, inside * np.roll(inside, 1)),
        (TERM_CATEGORY, _CATEGORY_WEIGHT * inside[:, None]),
    ):
        own, gradient[:, columns] = _binary(
            scores[:, columns], teacher[:, columns], weights, temperature
        )
        loss += own
    loss += _implicit(scores, teacher, words, taught, gradient, temperature)
    if spans:
        loss += _opinions(scores, teacher, words, taught, spans, gradient, temperature)
    return loss, gradient


def softmax_distillation_loss(
    logits: np.ndarray, teacher: np.ndarray, temperature: float = TEMPERATURE
) -> tuple[float, np.ndarray]:
    """The summed cross-entropy of (rows, classes) logits, and its gradient."""
    own, truth = softmax(logits / temperature), softmax(teacher / temperature)
    loss = -(truth * np.log(np.maximum(own, 1e-12))).sum()
    return float(loss) * temperature**2, (own - truth) * temperature


def _binary(
    logits: np.ndarray, teacher: np.ndarray, weights: Any, temperature: float
) -> tuple[float, np.ndarray]:
    loss, gradient = binary_loss(logits / temperature, sigmoid(teacher / temperature), weights)
    return loss * temperature**2, gradient * temperature


def _implicit(
    scores: np.ndarray,
    teacher: np.ndarray,
    words: Words,
    taught: np.ndarray,
    gradient: np.ndarray,
    temperature: float,
) -> float:
    """A sentence's best score counts, at the student's strongest word and at the teacher's."""
    own, wanted = scores[:, IMPLICIT_CATEGORY], teacher[:, IMPLICIT_CATEGORY]
    best, weights = np.zeros_like(own), np.zeros_like(own)
    categories = np.arange(own.shape[1])
    for _, sentence in words.sentences:
        part = slice(sentence.start, sentence.stop)
        if taught[part].any():
            best[part] = wanted[part].max(axis=0)
            for logits in own, wanted:
                weights[sentence.start + logits[part].argmax(axis=0), categories] += 0.5
    loss, gradient[:, IMPLICIT_CATEGORY] = _binary(own, best, weights, temperature)
    return loss


def _opinions(
    scores: np.ndarray,
    teacher: np.ndarray,
    words: Words,
    taught: np.ndarray,
    spans: Sequence[range],
    gradient: np.ndarray,
    temperature: float,
) -> float:
    pooled, backprop_pool = pool(scores, spans)
    pairs, logits, backprop_links = link_opinions(scores, pooled, spans, words)
    _, wanted, _ = link_opinions(teacher, pool(teacher, spans)[0], spans, words)
    loss, d_logits = _binary(logits, wanted, OPINION_WEIGHT * taught[pairs.words], temperature)
    d_pooled = np.zeros_like(pooled)
    backprop_links(d_logits, d_pooled, gradient)
    backprop_pool(d_pooled, gradient)
    return loss
