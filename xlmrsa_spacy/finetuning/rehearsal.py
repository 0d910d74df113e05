"""Train on a few labels, while general reviews hold the pipeline to what it said of them before.

This is "learning without forgetting" (Li and Hoiem, 2016), on rehearsed texts. The result is then
interpolated with the start (WiSE-FT; Wortsman et al., 2022), which also undoes overfitting.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from thinc.api import to_numpy

from ..gold import Review, TeacherVectors, set_gold
from ..loading import find_component, load_heads
from ..models.encoder.architecture import read_pieces
from ..pipeline.distiller import Distiller
from ..pipeline.encoder import Encoder
from ..pipeline.extractor import AspectExtractor
from ..pipeline.head import Head
from ..pipeline.sentiment import Sentiment
from ..training.augmenters import make_term_swap
from ..training.frozen import make_optimizer

type Progress = Callable[[str, int, int], None]

# A step is sized in word pieces, so its cost does not depend on the length of the texts.
_OWN_PIECES = 350
_REHEARSED_TEXTS = 10
_FEWEST_GENERAL_TEXTS = 500
_LEARN_RATE, _ENCODER_FACTOR = 0.001, 0.3
_FROZEN_SHARE = 0.25
# Of the labelled texts, those in which a term is swapped, so that the nouns are not memorised.
_SWAP_SHARE = 0.5
_KEPT_CHANGE = 0.6
# The teacher is sure of texts that it trained on, so they constrain little at a low temperature.
_TEMPERATURE = 6.0
_NEVER = -10.0
_DISTILLER = "xlmrsa_rehearsal"


def default_steps(texts: int) -> int:
    """More labels take more steps but fewer epochs, down to about three of single sentences."""
    return max(round(13 * texts**0.5), texts // 4)


def rehearsed_texts(steps: int) -> int:
    """Enough that none is read twice, and in a short run enough to fit the categories on."""
    return max(steps * _REHEARSED_TEXTS, _FEWEST_GENERAL_TEXTS)


def make_teacher(nlp: Language, start: str | Path, *, without: Sequence[str]) -> Language:
    """A copy of the heads as they are now, which never gives the categories in `without`.

    start: The pipeline that `nlp` was loaded from.
    """
    teacher = load_heads(start)
    for kind in AspectExtractor, Sentiment:
        weights = find_component(nlp, kind).to_bytes(exclude=["vocab"])
        find_component(teacher, kind).from_bytes(weights, exclude=["vocab"])
    extractor = find_component(teacher, AspectExtractor)
    tagger = extractor.model.get_ref("head")
    for label in without:
        tagger.get_param("label_W")[extractor.rows[label]] = 0
        tagger.get_param("label_b")[extractor.rows[label]] = _NEVER
    return teacher


def train_with_rehearsal(
    nlp: Language,
    teacher: Language,
    own: Sequence[Example],
    general: Sequence[Doc],
    *,
    steps: int,
    seed: int,
    progress: Progress,
) -> None:
    """Train the upper layers of the encoder, the extractor and the sentiment head.

    Other heads stay as they are. They keep working, since rehearsal also holds the vectors.

    teacher: Has the heads whose answers on `general` are to be kept.
    general: Docs with the vectors of `nlp` as it is now.
    """
    encoder = find_component(nlp, Encoder)
    heads = find_component(nlp, AspectExtractor), find_component(nlp, Sentiment)
    distiller = cast(Distiller, nlp.add_pipe("xlmrsa_distiller", _DISTILLER))
    distiller.model.get_ref("tok2vec").set_dim("nO", general[0].tensor.shape[1])
    distiller.initialize_rehearsal(nlp, teacher, list(general[:100]))
    distiller.temperature = _TEMPERATURE
    _freeze_lower_layers(encoder)
    encoder.shim.learn_rate_factor = _ENCODER_FACTOR

    generator = random.Random(seed)
    swap = make_term_swap(level=_SWAP_SHARE, seed=seed)
    batches = minibatch_by_words(
        (new for example in _epochs(own, generator) for new in swap(nlp, example)),
        _OWN_PIECES,
        get_length=lambda example: len(read_pieces(encoder.model, [example.predicted]).ids),
    )
    rehearsed = _epochs([_rehearsal_example(nlp, doc) for doc in general], generator)
    optimizer = make_optimizer(_LEARN_RATE, steps=steps)
    interpolate = _remember_weights(encoder, heads)
    for step, labelled in enumerate(islice(batches, steps)):
        progress("Training", step, steps)
        batch = [*labelled, *islice(rehearsed, _REHEARSED_TEXTS)]
        # The encoder gets its gradient when its last listener, the distiller, has answered.
        for pipe in encoder, *heads, distiller:
            pipe.update(batch, drop=0.0)
        for pipe in encoder, *heads:
            pipe.finish_update(optimizer)
        optimizer.step_schedules()
    interpolate(_KEPT_CHANGE)
    nlp.remove_pipe(_DISTILLER)


def _remember_weights(encoder: Encoder, heads: Sequence[Head]) -> Callable[[float], None]:
    """A function that takes back all but a share of each weight's change since this call."""
    network = encoder.shim.torch_runtime().network
    tensors = [(own.data, own.data.clone()) for own in network.parameters() if own.requires_grad]
    arrays = [
        (node, name, node.get_param(name).copy())
        for head in heads
        for node in head.model.walk()
        for name in node.param_names
    ]

    def interpolate(share: float) -> None:
        for tensor, start in tensors:
            tensor.lerp_(start, 1 - share)
        for node, name, array in arrays:
            node.set_param(name, array + share * (node.get_param(name) - array))

    return interpolate


def _freeze_lower_layers(encoder: Encoder) -> None:
    """They hold what languages share, and without their backward pass a step is cheaper."""
    if encoder.shim.initial.base:
        # An adapter saves the parameters that train, so it keeps its own choice of them.
        return
    network = encoder.shim.torch_runtime().network
    layers = network.encoder.layer
    for module in network.embeddings, *layers[: int(len(layers) * _FROZEN_SHARE)]:
        module.requires_grad_(False)


def _rehearsal_example(nlp: Language, doc: Doc) -> Example:
    offsets = np.array([(token.idx, token.idx + len(token)) for token in doc])
    vectors = TeacherVectors(offsets, to_numpy(doc.tensor))
    return Example(doc, set_gold(nlp.make_doc(doc.text), Review(doc.text, taught=vectors)))


def _epochs(examples: Sequence[Example], generator: random.Random) -> Iterator[Example]:
    while True:
        yield from generator.sample(examples, len(examples))
