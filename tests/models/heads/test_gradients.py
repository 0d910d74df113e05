"""The hand-written backward passes, against finite differences."""

from functools import partial

import numpy as np
import pytest

from xlmrsa_spacy.models.heads.categories import TopicQuery, build_topics, topic_loss, unit
from xlmrsa_spacy.models.heads.extractor import (
    IMPLICIT_CATEGORY,
    IN_TERM,
    LINK_KEY,
    build_extractor,
)
from xlmrsa_spacy.models.heads.extractor_loss import extractor_loss
from xlmrsa_spacy.models.heads.sentiment import AspectAttention, Query
from xlmrsa_spacy.models.heads.words import Words

QUERIES = [Query(range(7), 0), Query(range(5), 1, range(2, 4)), Query(range(4, 7), 1, range(6, 7))]
LABELS = {"food": 0, "place": 1, "service": 2}
LOSS = partial(extractor_loss, labels=LABELS, category_weight=0.5)


def assert_gradient(loss, value, gradient, generator):
    """`gradient` predicts how `loss()` changes as `value` moves in a random direction."""
    step = (1e-3 * generator.normal(size=value.shape)).astype(value.dtype)
    value += step
    above = loss()
    value -= 2 * step
    below = loss()
    value += step
    assert (above - below) / 2 == pytest.approx((gradient * step).sum(), rel=0.03, abs=2e-5)


@pytest.mark.parametrize("name", ["attention", "tagger"])
def test_layer(name):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(7, 6)).astype("f")
    if name == "attention":
        layer = AspectAttention(heads=2, head_width=3)
    else:
        layer = build_extractor(AspectAttention(heads=1, head_width=1)).get_ref("head")
    layer.initialize(X, np.zeros((0, 2), "f"))
    for param in layer.param_names:
        layer.set_param(param, generator.normal(size=layer.get_param(param).shape).astype("f"))
    Y, backprop = layer.begin_update((X, QUERIES))
    dY = generator.normal(size=Y.shape).astype("f")
    dX = backprop(dY)

    def loss():
        return (layer.predict((X, QUERIES)).astype("d") * dY).sum()

    assert_gradient(loss, X, dX, generator)
    for param in layer.param_names:
        assert_gradient(loss, layer.get_param(param), layer.get_grad(param), generator)


def test_attention_is_equations_12_and_13():
    layer = AspectAttention(heads=1, head_width=1)
    X = np.array([[1.0], [3.0]], "f")
    layer.initialize(X, np.zeros((0, 1), "f"))
    layer.set_param("per_label", np.full((1, 1, 1), np.log(3) / 2, "f"))
    layer.set_param("projection", np.ones((1, 1, 1), "f"))
    # The weights are 1 : 3, so the sum is 1/4 + 9/4.
    assert layer.predict((X, [Query(range(2), 0)]))[0, 0] == pytest.approx(2.5)


def scored(nlp, reviews):
    docs = [nlp.make_doc(review.text) for review in reviews]
    words = Words(docs, np.ones(sum(map(len, docs)), bool))
    size = len(words), LINK_KEY.stop + 2 * len(LABELS)
    return np.random.default_rng(0).normal(0, 0.5, size), words


def test_extraction_loss(small, toy_reviews):
    reviews = toy_reviews[-5:]
    scores, words = scored(small, reviews)
    _, gradient = LOSS(scores, words, reviews)
    for seed in range(3):
        assert_gradient(
            lambda: LOSS(scores, words, reviews)[0],
            *(scores, gradient, np.random.default_rng(seed)),
        )


@pytest.mark.parametrize(
    ("kind", "columns"),
    [("terms", IN_TERM), ("implicit", IMPLICIT_CATEGORY), ("opinions", LINK_KEY)],
)
def test_a_missing_kind_of_label_is_masked(small, toy_reviews, kind, columns):
    review = toy_reviews[0]
    without = type(review)(review.text, review.aspects, review.complete - {kind})
    scores, words = scored(small, [review])
    assert LOSS(scores, words, [review])[1][:, columns].any()
    assert not LOSS(scores, words, [without])[1][:, columns].any()


def test_topic_head_and_loss():
    generator = np.random.default_rng(0)
    X = generator.normal(size=(7, 6)).astype("f")
    layer = build_topics(AspectAttention(heads=1, head_width=1), width=4).get_ref("head")
    layer.initialize(X, None)
    queries = [TopicQuery(range(2, 4), range(7)), TopicQuery(range(3), range(3))]
    targets, topics = (unit(generator.normal(size=(rows, 4))) for rows in (2, 5))

    def loss(vectors):
        return topic_loss(vectors.astype("d"), targets, np.array([1.0, 0.5]), topics)

    Y, backprop = layer.begin_update((X, queries))
    dX = backprop(loss(Y)[1].astype("f"))
    assert_gradient(lambda: loss(layer.predict((X, queries)))[0], X, dX, generator)
    assert loss(targets)[0] == pytest.approx(0, abs=1e-6)
