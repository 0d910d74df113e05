"""The heads' matrix products, kept on the calling thread, since the encoder has every core busy.

NumPy's OpenBLAS has the faster kernels, but shares a large product between threads, which then spin
for a turn. Thinc's BLIS never does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Ops

from .blocks import LazyVectors
from .pairs import expand

# The most multiplications that OpenBLAS does alone: see GEMM_MULTITHREAD_THRESHOLD in its source.
_ONE_THREAD = 2**18


def project(ops: Ops, X: Any, W: Any) -> Any:
    """`X @ W.T`, for many rows of X and few of W."""
    if isinstance(X, LazyVectors):
        output = ops.alloc2f(len(X), len(W))
        for block in X.blocks():
            output[block] = project(ops, X[block], W)
        return output
    rows = _ONE_THREAD // W.size
    if ops.xp is not np or not rows:
        return ops.gemm(X, W, trans2=True)
    output, whole = np.empty((len(X), len(W)), np.float32), len(X) - len(X) % rows
    columns = np.ascontiguousarray(W.T)
    tiles = X[:whole].reshape(-1, rows, len(columns))
    np.matmul(tiles, columns, out=output[:whole].reshape(-1, rows, len(W)))
    output[whole:] = X[whole:] @ columns
    return output


def weigh(ops: Ops, weights: Any, X: Any) -> Any:
    """`weights.T @ X`: a weighted sum of the rows of X for each column of `weights`."""
    if isinstance(X, LazyVectors):
        return sum(weigh(ops, weights[block], X[block]) for block in X.blocks())
    if X.size * weights.shape[1] <= _ONE_THREAD:
        return weights.T @ X
    return ops.gemm(weights, X, trans1=True)


def span_means(ops: Ops, X: Any, spans: Sequence[range]) -> Any:
    """(spans, width) The mean of each span's rows of X. An empty span gets zeros."""
    if isinstance(X, LazyVectors) or not any(spans):
        means = ops.alloc2f(len(spans), X.shape[1])
        for i, span in enumerate(spans):
            if span:
                ones = ops.xp.ones((len(span), 1), "float32")
                means[i] = weigh(ops, ones, X[span.start : span.stop])[0] / len(span)
        return means
    members = expand(spans)
    lengths = ops.asarray1i(np.diff(members.bounds))
    return ops.reduce_mean(X[ops.asarray1i(members.words)], lengths)
