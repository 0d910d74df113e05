"""Training with worker processes, so that a GPU does not wait for Python.

Augmenting, tokenising and the heads take far longer than the encoder does on a GPU. Each worker
does those for a batch of its own, on the CPU. The main process runs the encoder once on all their
word pieces, and steps with the mean of their gradients.
"""

import gc
import mmap
import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, pairwise
from math import prod
from multiprocessing.connection import Connection
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches
from thinc.api import Model, to_numpy

from ..errors import InputError, require_extra
from ..loading import find_component
from ..models.backend.devices import CPU, torch_device
from ..models.encoder.architecture import BEGIN_UPDATE
from ..models.encoder.wordpieces import WordPieces
from ..pipeline.categorizer import Categorizer
from ..pipeline.encoder import Encoder
from ..pipeline.head import Head
from .corpus import Corpus

type Batches = Callable[[slice], Iterable[list[Example]]]

# Only the pages that are written take memory.
_MOST_SLOTS = 2**20


def fork_context() -> Any:
    """Workers inherit the corpus and the pipeline, which would take minutes to send."""
    if "fork" not in multiprocessing.get_all_start_methods():
        raise InputError("Workers need a system that can fork a process, such as Linux.")
    return multiprocessing.get_context("fork")


def start_workers(
    nlp: Language, corpus: Any, settings: dict[str, Any], *, count: int, gpu_id: int, done: int
) -> Workers:
    """Move the encoder to the GPU, and do once whatever the workers would each have to.

    settings: The [training] section.
    done: The steps of an earlier run, whose batches are skipped.
    """
    if not (isinstance(corpus, Corpus) and settings["max_steps"]):
        raise InputError("Workers need the reader xlmrsa.Corpus.v1, and `max_steps` in [training].")
    if settings["accumulate_gradient"] > 1 or settings["annotating_components"]:
        raise InputError("Workers take neither `accumulate_gradient` nor `annotating_components`.")
    reviews = [review for review, _ in corpus.weighted_reviews]
    if len(reviews) < count:
        raise InputError(f"There are {count} workers for {len(reviews)} texts. Use fewer.")
    shim, device = find_component(nlp, Encoder).shim, torch_device(gpu_id)
    if gpu_id != CPU:
        require_extra("gpu", "cupy", feature="A GPU")
        shim.to_device("gpu", gpu_id)
    _ = shim.tokenizer
    for _, component in nlp.pipeline:
        if isinstance(component, Categorizer):
            component.encode_phrases(reviews, device=device)

    def batches(part: slice) -> Iterator[list[Example]]:
        numbered = create_train_batches(nlp, partial(corpus, part=part), settings["batcher"], -1)
        return (batch for _, batch in islice(numbered, done, None))

    return Workers(nlp, batches, count=count, frozen=settings["frozen_components"])


class Workers:
    """Stands in for `nlp` in spaCy's training loop. Its `update` ignores the batch that it gets.

    batches: Gives an endless stream of batches from one part of the corpus.
    """

    def __init__(self, nlp: Language, batches: Batches, *, count: int, frozen: list[str]) -> None:
        self.pipeline, self.use_params = nlp.pipeline, nlp.use_params
        self._nlp, self._batches, self._count, self._frozen = nlp, batches, count, frozen
        self._encoder = find_component(nlp, Encoder)
        if self._encoder.name in frozen:
            raise InputError(f"Workers train the encoder, and '{self._encoder.name}' is frozen.")
        heads = [own for name, own in nlp.pipeline if isinstance(own, Head) and name not in frozen]
        self._names: list[tuple[Model, str]] = [
            (node, name)
            for head in heads
            for node in head.model.walk()
            for name in node.param_names
        ]
        size = sum(node.get_param(name).size for node, name in self._names)
        self._weights, self._gradients = _shared(size), _shared(count, size)
        self._slots = _shared(_MOST_SLOTS, self._encoder.shim.initial.config["hidden_size"])
        self._links: list[Connection] = []
        self._processes: list[Any] = []

    def __enter__(self) -> Self:
        context = fork_context()
        for number in range(self._count):
            link, own = context.Pipe()
            self._links.append(link)
            self._processes.append(context.Process(target=self._work, args=(number, own)))
            self._processes[-1].start()
            own.close()
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
            process.join()

    def update(self, _: Any, *, drop: float, losses: dict[str, float], **__: Any) -> None:
        """One step's gradients, from the next batch of every worker."""
        for node, name, view in self._views(self._weights):
            view[...] = node.get_param(name)
        parts: list[WordPieces] = self._receive()
        bounds = np.cumsum([0, *(len(part.ids) for part in parts)]).tolist()
        if bounds[-1] > _MOST_SLOTS:
            raise InputError(f"A step has over {_MOST_SLOTS:,} word pieces. Use smaller batches.")
        lengths = [length for part in parts for length in part.lengths]
        pieces = parts[0]._replace(ids=np.concatenate([own.ids for own in parts]), lengths=lengths)
        vectors, backprop = self._encoder.shim.torch_runtime().begin_update(pieces, dropout=drop)
        slots = self._slots[: bounds[-1]]
        slots[...] = to_numpy(vectors)
        for link, place in zip(self._links, pairwise(bounds), strict=True):
            link.send(slice(*place))
        for own in self._receive():
            for name, loss in own.items():
                losses[name] = losses.get(name, 0.0) + float(loss) / self._count
        backprop(slots)
        for node, name, view in self._views(self._gradients.sum(axis=0)):
            node.set_grad(name, view)

    def _receive(self) -> list[Any]:
        try:
            messages = [link.recv() for link in self._links]
        except EOFError as error:
            raise ChildProcessError(
                "A worker has stopped. It may have run out of memory."
            ) from error
        for message in messages:
            if isinstance(message, Exception):
                raise message
        return messages

    def _views(self, flat: np.ndarray) -> Iterator[tuple[Model, str, np.ndarray]]:
        """Each of the heads' parameters, with its place in an array that holds them all."""
        start = 0
        for node, name in self._names:
            shape = node.get_param(name).shape
            yield node, name, flat[start : (start := start + prod(shape))].reshape(shape)

    def _work(self, number: int, link: Connection) -> None:
        from threadpoolctl import threadpool_limits

        gc.freeze()
        threadpool_limits(1)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # With these closed, a worker ends when the main process does, however that ends.
        for other in self._links:
            other.close()
        try:
            self._learn(number, link)
        except EOFError, ConnectionError:
            pass
        except Exception as error:
            link.send(error)

    def _learn(self, number: int, link: Connection) -> None:
        gradients, encoded = self._gradients[number], []
        for node, name, view in self._views(self._weights):
            node.set_param(name, view)
        for node, name, view in self._views(gradients):
            node.set_grad(name, view)

        def begin_update(pieces: WordPieces) -> tuple[np.ndarray, Callable]:
            link.send(pieces)
            encoded.append(slots := self._slots[link.recv()])
            gradients[...] = 0
            return slots, lambda gradient: np.divide(gradient, self._count, out=slots)

        self._encoder.model.attrs[BEGIN_UPDATE] = begin_update
        for batch in self._batches(slice(number, None, self._count)):
            losses = self._nlp.update(batch, sgd=False, exclude=self._frozen)
            # A batch without a word never reaches the encoder, and is no step.
            if encoded:
                encoded.clear()
                gradients /= self._count
                link.send(losses)


def _shared(*shape: int) -> np.ndarray:
    """Zeros that forked processes share."""
    return np.frombuffer(mmap.mmap(-1, 4 * prod(shape)), np.float32).reshape(shape)
