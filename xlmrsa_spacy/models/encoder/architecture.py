"""The encoder architecture: one transformer pass over the text, one vector for each token."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ...errors import InputError
from ..backend.devices import current_device
from .shim import EncoderShim
from .wordpieces import UNSEEN, WordPieces, split_pieces

LONG_DOC_TOKENS = 2**17
"""A longer Doc gets half-precision vectors. In full precision, a million take 1.5 GB."""
_PART_SLOTS = 2**15
# The attribute of a model whose network another process trains: a function that asks it to.
BEGIN_UPDATE = "begin_update"


@registry.architectures("xlmrsa.Encoder.v1")
def build_encoder(
    *,
    window: int = 64,
    context: int = 0,
    threads: int | None = None,
    learn_rate_factor: float = 0.15,
) -> Model:
    """Docs to a (tokens, width) array each: the vector of every token's first word piece.

    A token that the encoder does not see, such as white space or markup, gets zeros.

    window: The most word pieces read at once. A longer sentence is read in overlapping parts.
        A model trained on sentences overlooks terms in a much longer run of words.
    context: Read neighbouring sentences together, up to about this many word pieces, with the
        heading that they stand under. With 0, each sentence is read alone.
    threads: How many cores int8 prediction uses. By default all, up to eight.
    learn_rate_factor: The encoder's learning rate, as a share of the optimizer's.
    """
    if not 16 <= window <= 512:
        raise InputError(f"window is {window}; give a number of word pieces from 16 to 512.")
    if context < 0:
        raise InputError(f"context is {context}; give a number of word pieces, or 0.")
    if threads is not None and threads < 1:
        raise InputError(f"threads is {threads}; give a positive number, or null for all cores.")
    device = current_device()
    return Model(
        "xlmrsa_encoder",
        _forward,
        attrs={"window": window, "context": context, "dropout_rate": 0.0},
        shims=[EncoderShim(threads=threads, learn_rate_factor=learn_rate_factor, device=device)],
    )


def read_pieces(model: Model, docs: list[Doc]) -> WordPieces:
    """The word pieces that an encoder reads for `docs`."""
    shim = model.shims[0]
    return split_pieces(
        docs,
        shim.tokenizer,
        special_ids=shim.initial.special_ids,
        window=model.attrs["window"],
        context=model.attrs["context"],
    )


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    return encode_pieces(model, read_pieces(model, docs), [len(doc) for doc in docs], is_train)


def encode_pieces(
    model: Model, pieces: WordPieces, doc_lengths: list[int], is_train: bool = False
) -> tuple[list[Any], Callable]:
    """The part of the forward pass that touches no Doc, and so may run in any thread."""
    shim, ops = model.shims[0], model.ops
    if not pieces.lengths:
        width = shim.initial.config["hidden_size"]
        return [ops.alloc2f(length, width) for length in doc_lengths], lambda gradients: []
    if is_train and BEGIN_UPDATE in model.attrs:
        slot_vectors, backprop_slots = model.attrs[BEGIN_UPDATE](pieces)
    elif is_train:
        dropout = model.attrs["dropout_rate"]
        slot_vectors, backprop_slots = shim.torch_runtime().begin_update(pieces, dropout=dropout)
    else:
        return _predict(model, pieces, doc_lengths), lambda gradients: []
    slots = ops.asarray1i(pieces.token_slots)
    seen = slots != UNSEEN
    vectors = ops.asarray2f(slot_vectors)[slots]
    vectors[~seen] = 0

    def backprop(gradients: list[Any]) -> list[Doc]:
        slot_gradients = ops.alloc2f(*slot_vectors.shape)
        ops.scatter_add(slot_gradients, slots[seen], ops.xp.concatenate(gradients)[seen])
        backprop_slots(slot_gradients)
        return []

    return ops.xp.split(vectors, np.cumsum(doc_lengths)[:-1].tolist()), backprop


def _predict(model: Model, pieces: WordPieces, doc_lengths: list[int]) -> list[Any]:
    """Part by part, so that only the tokens' vectors take memory in proportion to the text."""
    shim, ops = model.shims[0], model.ops
    dtype = "float16" if max(doc_lengths) > LONG_DOC_TOKENS else "float32"
    vectors = ops.xp.zeros((sum(doc_lengths), shim.initial.config["hidden_size"]), dtype)
    for part, tokens in pieces.parts(_PART_SLOTS):
        slot_vectors = ops.asarray2f(shim.predictor.predict(part)).astype(dtype, copy=False)
        vectors[ops.asarray1i(tokens)] = slot_vectors[ops.asarray1i(part.token_slots)]
    return [vectors[start:stop] for start, stop in pairwise(accumulate(doc_lengths, initial=0))]
