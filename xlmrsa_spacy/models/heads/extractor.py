"""The extractor's architecture: one linear layer that scores every word."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import Model

from .matmul import project
from .pairs import DISTANCES
from .words import with_words

_LINK_WIDTH = 32

# The columns of the scores. Each category has two at the end.
IN_TERM, NEW_TERM, IN_OPINION = 0, 1, 2
LINK_DISTANCE = slice(3, 3 + DISTANCES)
LINK_QUERY = slice(LINK_DISTANCE.stop, LINK_DISTANCE.stop + _LINK_WIDTH)
LINK_KEY = slice(LINK_QUERY.stop, LINK_QUERY.stop + _LINK_WIDTH)
TERM_CATEGORY = slice(LINK_KEY.stop, None, 2)
IMPLICIT_CATEGORY = slice(LINK_KEY.stop + 1, None, 2)

# Terms and opinions are rare among words, and so is each category.
_RARE = -3.0


@registry.architectures("xlmrsa.Extractor.v1")
def build_extractor(tok2vec: Model, *, lookahead: bool = False) -> Model:
    """(words, columns) logits, from which `extractor_decoding` reads the aspects.

    lookahead: Seek a term's opinion words in the next sentence too. The encoder needs `context`.
    """
    tagger = Model(
        "xlmrsa_tagger",
        _forward,
        init=_initialize,
        params=dict.fromkeys(["W", "b", "label_W", "label_b"]),
        attrs={"label_params": ["label_W", "label_b"]},
    )
    return with_words(tok2vec, tagger, lookahead=lookahead)


def word_logits(tagger: Model) -> tuple[Any, Any]:
    """The weights and bias of the scores that are logits alone: tags and implicit aspects."""
    xp, tags = tagger.ops.xp, [IN_TERM, IN_OPINION]
    W, b = (
        xp.concatenate([tagger.get_param(name)[tags], tagger.get_param(f"label_{name}")[:, 1]])
        for name in ("W", "b")
    )
    return W, b


def _initialize(model: Model, X: Any, Y: Any) -> None:
    ops, width, labels = model.ops, X.shape[1], Y.shape[1]
    W, b = ops.alloc2f(LINK_KEY.stop, width), ops.alloc1f(LINK_KEY.stop)
    W[LINK_QUERY.start :] = ops.xp.random.normal(0, 0.2 * width**-0.5, (2 * _LINK_WIDTH, width))
    b[: IN_OPINION + 1] = _RARE
    model.set_param("W", W)
    model.set_param("b", b)
    model.set_param("label_W", ops.alloc3f(labels, 2, width))
    model.set_param("label_b", ops.alloc2f(labels, 2) + _RARE)


def _forward(model: Model, inputs: tuple[Any, None], is_train: bool) -> tuple[Any, Callable]:
    X, _ = inputs
    ops, width, fixed = model.ops, X.shape[1], LINK_KEY.stop
    W = ops.xp.concatenate([model.get_param("W"), model.get_param("label_W").reshape(-1, width)])
    b = ops.xp.concatenate([model.get_param("b"), model.get_param("label_b").ravel()])

    def backprop(gradient: Any) -> Any:
        dW, db = ops.gemm(gradient, X, trans1=True), gradient.sum(axis=0)
        model.inc_grad("W", dW[:fixed])
        model.inc_grad("b", db[:fixed])
        model.inc_grad("label_W", dW[fixed:].reshape(-1, 2, width))
        model.inc_grad("label_b", db[fixed:].reshape(-1, 2))
        return ops.gemm(gradient, W)

    return project(ops, X, W) + b, backprop
