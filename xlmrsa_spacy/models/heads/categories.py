"""Topic vectors: aspects and the names of categories in one space, where cosine is similarity."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import registry
from thinc.api import Linear, Model, chain

from ...errors import InputError
from .matmul import span_means
from .pairs import expand
from .probabilities import softmax
from .words import with_words

# Cosines are divided by this before the softmax over the topics of the training corpus.
_TEMPERATURE = 0.08
_RANKING_WEIGHT = 0.3


class TopicQuery(NamedTuple):
    """What is judged, and what is said of it. For a name, both are all of its words."""

    subject: range
    context: range


@registry.architectures("xlmrsa.Topics.v1")
def build_topics(tok2vec: Model, *, width: int = 128) -> Model:
    """A (width,) vector for each `TopicQuery`: a linear map of its two spans' mean vectors."""
    if width < 1:
        raise InputError(f"width is {width}; give a positive number.")
    head = chain(Model("xlmrsa_span_means", _span_means), Linear(width))
    head.init = _initialize
    return with_words(tok2vec, head)


def _initialize(model: Model, X: Any, Y: Any) -> None:
    model.layers[1].initialize(X=model.ops.alloc2f(1, 2 * X.shape[1]))


def _span_means(
    model: Model, inputs: tuple[Any, Sequence[TopicQuery]], is_train: bool
) -> tuple[Any, Callable]:
    X, queries = inputs
    ops, width = model.ops, X.shape[1]
    if not queries:
        return ops.alloc2f(0, 2 * width), lambda gradient: ops.xp.zeros_like(X)
    spans = [span for query in queries for span in query]

    def backprop(gradient: Any) -> Any:
        members = expand(spans)
        words, lengths = ops.asarray1i(members.words), ops.asarray1i(np.diff(members.bounds))
        dX = ops.xp.zeros_like(X)
        ops.scatter_add(dX, words, ops.backprop_reduce_mean(gradient.reshape(-1, width), lengths))
        return dX

    return span_means(ops, X, spans).reshape(len(queries), -1), backprop


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def topic_loss(
    vectors: np.ndarray, targets: np.ndarray, weights: np.ndarray, topics: np.ndarray
) -> tuple[float, np.ndarray]:
    """The summed loss of (queries, width) vectors, and its gradient.

    A vector should point at its target, and rank the (topics, width) `topics` as its target does.
    Both of those have length 1.
    """
    own = unit(vectors)
    ranked, wanted = (softmax(side @ topics.T / _TEMPERATURE) for side in (own, targets))
    divergence = (wanted * np.log((wanted + 1e-12) / (ranked + 1e-12))).sum(axis=1)
    losses = 1 - (own * targets).sum(axis=1) + _RANKING_WEIGHT * divergence
    d_own = _RANKING_WEIGHT / _TEMPERATURE * (ranked - wanted) @ topics - targets
    d_own -= own * (d_own * own).sum(axis=1, keepdims=True)
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return float(losses @ weights), d_own * weights[:, None] / lengths
