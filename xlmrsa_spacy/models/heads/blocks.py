"""Run a head on a very long text in blocks, so that its memory does not grow with the text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from thinc.api import Model

from ...chunking import chunks

BLOCK_WORDS = 2**15
# What a query's own vectors take, counted in words.
_QUERY_WORDS = 8


class LazyVectors:
    """The (words, width) array `vectors[tokens]`, of which only a block is ever copied."""

    def __init__(self, vectors: Any, tokens: Any) -> None:
        self._vectors, self._tokens = vectors, tokens
        self.shape = len(tokens), vectors.shape[1]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, words: slice) -> Any:
        """A float32 array, or for more than a block, LazyVectors again."""
        tokens = self._tokens[words]
        if len(tokens) > BLOCK_WORDS:
            return LazyVectors(self._vectors, tokens)
        return self._vectors[tokens].astype("float32", copy=False)

    def blocks(self) -> Iterator[slice]:
        return (slice(start, start + BLOCK_WORDS) for start in range(0, len(self), BLOCK_WORDS))


def predict_in_blocks(head: Model, X: LazyVectors, queries: Sequence[Any] | None) -> Any:
    """The head's scores for each query, or without queries, for each word.

    queries: Named tuples, in which each `range` is a span of words. One with a longer span than
        a block gets LazyVectors, which the functions of `matmul` take as they do an array.
    """
    if queries is None:
        first = head.predict((X[:1], None))
        scores = head.ops.alloc2f(len(X), first.shape[1])
        for block in X.blocks():
            scores[block] = head.predict((X[block], None))
        return scores
    parts = [] if queries else [head.predict((X[:1], []))]
    for own in chunks(queries, count=BLOCK_WORDS, size=BLOCK_WORDS, size_of=_size):
        spans = [span for query in own for span in _spans(query)]
        start, stop = min(span.start for span in spans), max(span.stop for span in spans)
        parts.append(head.predict((X[start:stop], [_shift(query, -start) for query in own])))
    return head.ops.xp.concatenate(parts)


def _spans(query: Iterable[Any]) -> list[range]:
    return [field for field in query if isinstance(field, range) and field]


def _size(query: Iterable[Any]) -> int:
    return _QUERY_WORDS + sum(map(len, _spans(query)))


def _shift(query: Any, by: int) -> Any:
    return query._make(
        range(field.start + by, field.stop + by) if isinstance(field, range) and field else field
        for field in query
    )
