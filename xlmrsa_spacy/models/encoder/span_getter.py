"""What spacy-transformers' `transformer` reads when it stands in for `xlmrsa_encoder`."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import registry

from .wordpieces import token_layout


@registry.misc("xlmrsa.SentenceSpans.v1")
def make_sentence_spans(*, characters: int = 400) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Sentences, a long one in overlapping parts of about `characters` characters.

    The stock span getters count tokens, and what passes 512 word pieces is then cut off without
    an error. A count of characters bounds the pieces in any script.
    """
    return partial(_sentence_spans, characters=characters)


def _sentence_spans(docs: Iterable[Doc], *, characters: int) -> list[list[Span]]:
    spans: list[list[Span]] = []
    for doc in docs:
        spans.append([])
        starts, ends, _, bounds, _ = token_layout([doc])
        for first, stop in pairwise(bounds.tolist()):
            last = first
            while last < stop:
                fitting = int(np.searchsorted(ends, starts[first] + characters, side="right"))
                last = min(stop, max(fitting, first + 1))
                spans[-1].append(doc[first:last])
                first = last - (last - first) // 4
    return spans
