"""Streams of Docs in batches of bounded size, where one bad Doc costs only itself."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Protocol

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..chunking import chunks
from ..models.encoder.architecture import LONG_DOC_TOKENS

# Vectors take over a kilobyte a token, so long reviews make smaller batches.
_BATCH_TOKENS = 4096


class BatchPipe(Protocol):
    """A component that predicts for a batch, and then writes that to the Docs."""

    name: str

    def predict(self, docs: list[Doc], /) -> Any: ...

    def set_annotations(self, docs: list[Doc], predictions: Any, /) -> None: ...

    def get_error_handler(self) -> Callable[..., Any]: ...


def batch_docs(docs: Iterable[Doc], size: int, *, scale: int = 1) -> Iterator[list[Doc]]:
    """Batches of up to `size` Docs, or fewer that are long. `scale` multiplies both limits.

    A very long Doc is a batch of its own.
    """
    for batch in chunks(docs, count=size * scale, size=_BATCH_TOKENS * scale, size_of=len):
        if len(batch) > 1 and len(batch[-1]) > LONG_DOC_TOKENS:
            yield from (batch[:-1], batch[-1:])
        else:
            yield batch


def annotate(pipe: BatchPipe, docs: list[Doc], predict: Callable[[], Any]) -> list[Doc]:
    """Annotate a batch with the result of `predict`, and return the Docs that got through.

    After an error each Doc is tried alone, so the error handler sees only those at fault.
    """
    try:
        pipe.set_annotations(docs, predict())
    except Exception as error:
        if len(docs) == 1:
            pipe.get_error_handler()(pipe.name, pipe, docs, error)
            return []
    else:
        return docs
    return [doc for doc in docs if annotate(pipe, [doc], partial(pipe.predict, [doc]))]


class PredictingPipe(Pipe):
    """A `BatchPipe` with no Thinc model, which a `TrainablePipe` must have."""

    name: str
    predict: Callable[..., Any]
    set_annotations: Callable[..., None]

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in batch_docs(stream, batch_size):
            yield from annotate(self, docs, partial(self.predict, docs))
