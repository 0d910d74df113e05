"""XLM-RSA's aspect attention and sentiment head (equations 12 to 17)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from spacy.util import registry
from thinc.api import Linear, Model, chain, glorot_uniform_init, zero_init

from ...errors import InputError
from ...records import SENTIMENTS
from .matmul import project, span_means, weigh
from .pairs import DISTANCES, distances, expand
from .words import with_words

# What weighs a word, in each row of the paper's ablation. With nothing, the words are averaged.
_WEIGHED_BY = {"aspect": ("shared", "per_label", "distance"), "simple": ("shared",), "none": ()}
_FOCUS = "aspect"


class Query(NamedTuple):
    """What is said, in the words of `scope`, about an aspect: a label, and a term if it has one."""

    scope: range
    label: int
    term: range = range(0)


@registry.architectures("xlmrsa.Sentiment.v1")
def build_sentiment(
    tok2vec: Model, *, heads: int = 4, head_width: int = 128, focus: str = _FOCUS
) -> Model:
    """A logit for each of `SENTIMENTS`, for each `Query`.

    focus: "simple" weighs the words alike for every aspect, and "none" averages them.
    """
    attention = AspectAttention(heads=heads, head_width=head_width, focus=focus)
    head = chain(attention, Linear(len(SENTIMENTS), init_W=zero_init))
    head.init = _initialize_classifier
    return with_words(tok2vec, head)


def _initialize_classifier(model: Model, X: Any, Y: Any) -> None:
    attention, output = model.layers
    attention.initialize(X, Y)
    output.initialize(X=model.ops.alloc2f(1, attention.get_dim("nO")))


def AspectAttention(*, heads: int, head_width: int, focus: str = _FOCUS) -> Model:
    """(words, width) vectors and queries to (queries, heads * head_width + width).

    Each head weighs the words of the scope by a learned vector for the label (equation 12) and
    sums them (13). The heads' sums are projected and joined (14). Beyond the paper, whose
    aspects are categories only, a head also weighs a word by its distance from the term, and
    the term's own mean vector is appended.
    """
    if heads < 1 or head_width < 1:
        raise InputError(f"heads is {heads} and head_width {head_width}; both must be positive.")
    if focus not in _WEIGHED_BY:
        raise InputError(f"focus is {focus!r}; give one of {', '.join(_WEIGHED_BY)}.")
    return Model(
        "xlmrsa_aspect_attention",
        partial(_forward, _WEIGHED_BY[focus]),
        init=partial(_initialize, _WEIGHED_BY[focus]),
        dims={"nO": None, "nH": heads, "nP": head_width},
        params=dict.fromkeys(["shared", "per_label", "distance", "projection", "label_bias"]),
        attrs={"label_params": ["per_label", "label_bias"]},
    )


def _initialize(weighed_by: Sequence[str], model: Model, X: Any, Y: Any) -> None:
    ops, width, labels = model.ops, X.shape[1], Y.shape[1]
    heads, head_width = model.get_dim("nH"), model.get_dim("nP")
    model.set_dim("nO", heads * head_width + width)
    model.set_param("shared", ops.alloc2f(heads, width))
    model.set_param("per_label", ops.alloc3f(labels, heads, width))
    # The heads start with different reaches: the first near the term, the last anywhere.
    buckets = abs(ops.xp.arange(DISTANCES) - DISTANCES // 2 + 1)
    slopes = ops.xp.linspace(-1, 0, heads) * ("distance" in weighed_by)
    model.set_param("distance", ops.asarray2f(buckets[:, None] * slopes))
    projection = glorot_uniform_init(ops, (heads * head_width, width))
    model.set_param("projection", projection.reshape(heads, head_width, width))
    model.set_param("label_bias", ops.alloc2f(labels, heads * head_width))


def _forward(
    weighed_by: Sequence[str], model: Model, inputs: tuple[Any, Sequence[Query]], is_train: bool
) -> tuple[Any, Callable]:
    X, queries = inputs
    ops, xp = model.ops, model.ops.xp
    projection = model.get_param("projection")
    heads, head_width, width = projection.shape
    if not queries:
        return ops.alloc2f(0, model.get_dim("nO")), lambda gradient: xp.zeros_like(X)

    scopes = expand([query.scope for query in queries])
    buckets = ops.asarray1i(distances(scopes, [query.term for query in queries]))
    words, owners = ops.asarray1i(scopes.words), ops.asarray1i(scopes.owners)
    lengths = ops.asarray1i(scopes.bounds[1:] - scopes.bounds[:-1])
    labels = ops.asarray1i([query.label for query in queries])
    # Scaled as in dot-product attention, so that one learning rate suits every parameter.
    scale = width**-0.25
    keys = scale * (model.get_param("shared") + model.get_param("per_label")).reshape(-1, width)
    word_scores = project(ops, X, keys).reshape(len(X), -1, heads)
    scores = word_scores[words, labels[owners]] + model.get_param("distance")[buckets]
    alpha = xp.exp(scores - ops.reduce_max(scores, lengths)[0][owners])
    alpha /= ops.reduce_sum(alpha, lengths)[owners]

    bounds = scopes.bounds.tolist()
    parts = [
        (slice(bounds[i], bounds[i + 1]), slice(scope.start, scope.stop), term)
        for i, (scope, _, term) in enumerate(queries)
    ]
    pooled = ops.alloc3f(heads, len(queries), width)
    for i, (pairs, scope, _) in enumerate(parts):
        pooled[:, i] = weigh(ops, alpha[pairs], X[scope])
    terms = span_means(ops, X, [query.term for query in queries])
    projected = [project(ops, pooled[h], projection[h]) for h in range(heads)]
    hidden = xp.maximum(xp.hstack(projected) + model.get_param("label_bias")[labels], 0)

    def backprop(gradient: Any) -> Any:
        d_hidden, d_terms = gradient[:, :-width] * (hidden > 0), gradient[:, -width:]
        d_projected = d_hidden.reshape(len(queries), heads, head_width).transpose(1, 0, 2)
        d_pooled = d_projected @ projection
        dX, d_alpha = xp.zeros_like(X), xp.zeros_like(alpha)
        for i, (pairs, scope, term) in enumerate(parts):
            dX[scope] += alpha[pairs] @ d_pooled[:, i]
            d_alpha[pairs] = X[scope] @ d_pooled[:, i].T
            if term:
                dX[term.start : term.stop] += d_terms[i] / len(term)
        d_scores = alpha * (d_alpha - ops.reduce_sum(alpha * d_alpha, lengths)[owners])
        d_word_scores = _sum_rows(xp, word_scores, (words, labels[owners]), d_scores)
        d_word_scores = d_word_scores.reshape(len(X), -1)
        d_keys = scale * ops.gemm(d_word_scores, X, trans1=True).reshape(-1, heads, width)
        d_distance = _sum_rows(xp, model.get_param("distance"), buckets, d_scores)
        d_weighing = {"shared": d_keys.sum(axis=0), "per_label": d_keys, "distance": d_distance}
        for name in weighed_by:
            model.inc_grad(name, d_weighing[name])
        model.inc_grad("projection", d_projected.transpose(0, 2, 1) @ pooled)
        model.inc_grad("label_bias", _sum_rows(xp, model.get_param("label_bias"), labels, d_hidden))
        return dX + ops.gemm(d_word_scores, keys)

    return xp.hstack([hidden, terms]), backprop


def _sum_rows(xp: Any, like: Any, rows: Any, values: Any) -> Any:
    """The gradient of `like[rows]`."""
    total = xp.zeros_like(like)
    xp.add.at(total, rows, values)
    return total
