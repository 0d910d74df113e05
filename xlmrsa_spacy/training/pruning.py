"""Prune a trained pipeline's encoder, on texts that need no labels."""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np
from spacy.language import Language
from thinc.api import to_numpy

from ..errors import InputError
from ..gold import Review, get_topic
from ..loading import find_component
from ..models.encoder.architecture import read_pieces
from ..models.encoder.pruning import PackedRows, Pruner, Shape
from ..models.encoder.wordpieces import make_batches
from ..models.heads.extractor import word_logits
from ..pipeline.encoder import Encoder
from ..pipeline.extractor import AspectExtractor
from .workers import fork_context

_CHUNK_TEXTS = 1000
_inherited: list[Language] = []


def prune_encoder(
    nlp: Language, rows: PackedRows, shape: Shape, *, steps: int, batch_pieces: int, device: str
) -> Iterator[float]:
    """Yields each step's loss, and in the end gives the pipeline the smaller encoder."""
    shim = find_component(nlp, Encoder).shim
    readout = word_logits(find_component(nlp, AspectExtractor).model.get_ref("head"))
    pruner = Pruner(shim.get_weights(), rows, tuple(map(to_numpy, readout)), device=device)
    yield from pruner.run(shape, steps=steps, batch_rows=max(1, batch_pieces // rows.ids.shape[1]))
    shim.set_weights(pruner.pruned)


def check_shape(nlp: Language, shape: Shape) -> None:
    weights = find_component(nlp, Encoder).shim.initial
    if weights.base:
        raise InputError("An adapter cannot be pruned: its backbone is not saved with it.")
    keys = "num_hidden_layers", "num_attention_heads", "intermediate_size"
    for name, count, key in zip(Shape._fields, shape, keys, strict=True):
        if not 1 <= count <= weights.config[key]:
            raise InputError(f"{name} is {count}; give a number from 1 to {weights.config[key]}.")


def read_rows(nlp: Language, reviews: Sequence[Review], *, workers: int) -> PackedRows:
    """The windows of the texts, and of their terms and topics as names, packed into rows."""
    aspects = [aspect for review in reviews for aspect in review.aspects]
    names = filter(None, (name for own in aspects for name in (own["term"], get_topic(own))))
    texts = dict.fromkeys([*(review.text for review in reviews), *names])
    chunks = batched(texts, _CHUNK_TEXTS, strict=False)
    _inherited[:] = [nlp]
    _ = find_component(nlp, Encoder).shim.tokenizer
    try:
        if workers:
            with fork_context().Pool(workers) as pool:
                packed = pool.map(_pack, chunks, chunksize=1)
        else:
            packed = list(map(_pack, chunks))
    finally:
        _inherited.clear()
    if not (arrays := [array for own in packed for array in own]):
        raise InputError("The corpus has no word to learn from.")
    return PackedRows(*np.concatenate(arrays, axis=1))


def _pack(texts: Sequence[str]) -> list[np.ndarray]:
    """(3, rows, window) arrays. A row that is narrower than the window is padded."""
    (nlp,) = _inherited
    model = find_component(nlp, Encoder).model
    pieces, window = read_pieces(model, list(map(nlp.make_doc, texts))), model.attrs["window"]
    batches = make_batches(pieces, size=len(pieces.ids), share_rows=True, least_width=window)
    return [np.array(batch[:3], np.int32) for batch in batches]
