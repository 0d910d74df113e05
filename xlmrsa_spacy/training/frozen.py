"""Train many heads on one pass of the encoder, as cross-validation does."""

import random
from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam, Optimizer, get_current_ops, to_numpy, warmup_linear

from ..evaluation.prediction import predict
from ..gold import Review
from ..pipeline.cleaner import cleaner_names, clear_vectors
from ..pipeline.head import Head

_BATCH_SIZE = 32


def encode(nlp: Language, reviews: Sequence[Review]) -> list[Doc]:
    """The pipeline's Docs, each still with its vectors, which lie in a temporary file."""
    # A head's own first layer gives the vectors, whichever encoder it listens to.
    heads = [component for _, component in nlp.pipeline if isinstance(component, Head)]
    docs, width = [], 1
    with TemporaryFile() as file, nlp.select_pipes(disable=cleaner_names(nlp)):
        for _, doc in predict(nlp, reviews):
            if len(doc):
                own = heads[0].model.get_ref("tok2vec").predict([doc])[0] if heads else doc.tensor
                file.write(to_numpy(own).astype(np.float32).tobytes())
                width = own.shape[1]
            docs.append(clear_vectors(doc))
        file.flush()
        vectors = np.memmap(file, np.float32, "r").reshape(-1, width)
    bounds = np.cumsum([len(doc) for doc in docs])[:-1]
    for doc, tensor in zip(docs, np.split(vectors, bounds), strict=True):
        doc.tensor = get_current_ops().xp.asarray(tensor)
    return docs


def initialize_head(head: Head, examples: Sequence[Example], *, labels: Iterable[str]) -> None:
    """Give a head new weights, sized for the vectors that the examples carry."""
    head.model.get_ref("tok2vec").set_dim("nO", examples[0].predicted.tensor.shape[1])
    head.initialize(lambda: examples, labels=sorted(labels))


def train_pipes(
    pipes: Sequence[TrainablePipe], examples: Sequence[Example], *, epochs: int, learn_rate: float
) -> None:
    """Train components together. Unlike `nlp.update`, this does not copy the Docs' vectors."""
    generator = random.Random(0)
    batches = [
        batch
        for _ in range(epochs)
        for batch in minibatch(generator.sample(examples, len(examples)), _BATCH_SIZE)
    ]
    optimizer = make_optimizer(learn_rate, steps=len(batches))
    for batch in batches:
        for pipe in pipes:
            pipe.update(batch, drop=0.1)
        for pipe in pipes:
            pipe.finish_update(optimizer)
        optimizer.step_schedules()


def make_optimizer(learn_rate: float, *, steps: int) -> Optimizer:
    """AdamW, whose rate warms up and then falls to zero."""
    return Adam(warmup_linear(learn_rate, steps // 20, steps), L2=0.01, use_averages=False)
