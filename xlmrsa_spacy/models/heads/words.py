"""What a head sees of a batch: the tokens that have a vector, sentence by sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from ...records import Aspect, Offsets, opinion_offsets, sentence_offsets, term_offsets
from ...text.doc_text import doc_text
from ..encoder.wordpieces import LETTER, token_layout
from .blocks import BLOCK_WORDS, LazyVectors, predict_in_blocks

# A term's sentiment and opinion are sought this many words to either side, which keeps the
# cost linear in a text that has no sentence punctuation.
REACH = 48


class Sentence(NamedTuple):
    doc: int
    words: range


class Words:
    """The words of a batch of Docs, numbered through the whole batch.

    Tokens whose vector is zero are not words, nor are those of a sentence without a letter.

    lookahead: Whether the words around a span include those of the next sentence.
    tokens: (words,) Each word's index among the tokens of the batch.
    """

    def __init__(
        self, docs: Sequence[Doc], has_vector: np.ndarray, *, lookahead: bool = False
    ) -> None:
        self._lookahead = lookahead
        layout = token_layout(docs)
        bounds, owners = layout.sentence_bounds, layout.owners
        self.texts = [doc_text(doc) for doc in docs]
        lettered = np.fromiter(
            (LETTER.search(self.texts[doc], start, end) for doc, start, end in layout.sentences()),
            bool,
        )
        self.tokens = np.flatnonzero(has_vector & lettered.repeat(np.diff(bounds)))
        self._starts: list[int] = layout.starts[self.tokens].tolist()
        self._ends: list[int] = layout.ends[self.tokens].tolist()
        self.docs = self._ranges(layout.doc_bounds)
        self.sentences = [
            Sentence(doc, words)
            for doc, words in zip(owners.tolist(), self._ranges(bounds), strict=True)
            if words
        ]
        self.sentence_starts = [sentence.words.start for sentence in self.sentences]

    def _ranges(self, token_bounds: np.ndarray) -> list[range]:
        return list(starmap(range, pairwise(np.searchsorted(self.tokens, token_bounds).tolist())))

    def __len__(self) -> int:
        return len(self.tokens)

    def locate(self, doc: int, offsets: Offsets) -> range:
        """The words of a Doc that overlap these characters. There may be none."""
        own = self.docs[doc]
        first = bisect_right(self._ends, offsets[0], own.start, own.stop)
        return range(first, bisect_left(self._starts, offsets[1], first, own.stop))

    def offsets(self, words: range) -> Offsets:
        return self._starts[words.start], self._ends[words.stop - 1]

    def all_offsets(self, words: range) -> np.ndarray:
        """(words, 2) Where each of them starts and ends."""
        part = slice(words.start, words.stop)
        return np.array([self._starts[part], self._ends[part]], np.int64).T

    def sentence_of(self, word: int) -> Sentence:
        return self.sentences[bisect_right(self.sentence_starts, word) - 1]

    def sentences_of(self, *spans: range) -> range:
        """The words of the sentences from the first of these spans to the last that has any."""
        start, stop = min(s.start for s in spans if s), max(s.stop for s in spans if s)
        return range(self.sentence_of(start).words.start, self.sentence_of(stop - 1).words.stop)

    def opinion_of(self, doc: int, aspect: Aspect) -> range:
        """The record's opinion words. There may be none."""
        offsets = opinion_offsets(aspect)
        return self.locate(doc, offsets) if offsets else range(0)

    def scope_of(self, doc: int, aspect: Aspect) -> tuple[range, range]:
        """The words in which the record is judged, and those of its term. Either may be empty.

        A gold record's sentence is often its whole text, so its opinion words say more.
        """
        opinion = self.opinion_of(doc, aspect)
        if not (offsets := term_offsets(aspect)):
            whole = self.locate(doc, sentence_offsets(aspect))
            return self.sentences_of(opinion) if opinion else whole, range(0)
        if not (term := self.locate(doc, offsets)):
            return term, term
        own = self.around(term)
        stop = self.sentences_of(opinion).stop if opinion else 0
        return range(own.start, max(own.stop, min(stop, term.stop + REACH))), term

    def around(self, span: range) -> range:
        """The words of the span's sentence that are within reach of it."""
        first, last = self.sentence_of(span.start), self.sentence_of(span.stop - 1)
        if self._lookahead and last.words.stop < self.docs[last.doc].stop:
            last = self.sentence_of(last.words.stop)
        return range(
            max(first.words.start, span.start - REACH), min(last.words.stop, span.stop + REACH)
        )


class Answers(NamedTuple):
    """A head's output: the words of the batch, what was asked about them, and the scores."""

    words: Words
    questions: Any
    scores: Any


def with_words(tok2vec: Model, head: Model, *, lookahead: bool = False) -> Model:
    """Put a head on any token-to-vector layer.

    The model takes Docs and a function that makes the head's questions from their `Words`, and
    gives `Answers`. The head takes the (words, width) vectors and those questions.
    """
    return Model(
        "xlmrsa_head",
        partial(_forward, lookahead),
        init=_initialize,
        layers=[tok2vec, head],
        refs={"tok2vec": tok2vec, "head": head},
    )


def _initialize(model: Model, X: tuple[list[Doc], int], Y: None = None) -> None:
    docs, label_count = X
    tok2vec, head = model.layers
    tok2vec.initialize(X=docs)
    sample = tok2vec.predict(docs)[0]
    head.initialize(X=sample, Y=model.ops.alloc2f(0, label_count))


def _forward(
    lookahead: bool, model: Model, inputs: tuple[list[Doc], Callable[[Words], Any]], is_train: bool
) -> tuple[Answers, Callable]:
    docs, ask = inputs
    tok2vec, head = model.layers
    xp = model.ops.xp
    arrays, backprop_tok2vec = tok2vec(docs, is_train)
    # spacy-transformers gives an empty Doc a width of its own.
    filled = [array for array in arrays if len(array)] or arrays[:1]
    vectors = xp.concatenate(filled) if len(filled) > 1 else filled[0]
    has_vector = to_numpy(xp.einsum("ij,ij->i", vectors, vectors)) > 0
    words = Words(docs, has_vector, lookahead=lookahead)
    questions = ask(words)
    tokens = model.ops.asarray1i(words.tokens)
    scores = backprop_head = None
    if not is_train and len(words) > BLOCK_WORDS:
        scores = predict_in_blocks(head, LazyVectors(vectors, tokens), questions)
    elif words:
        X = vectors if len(words) == len(vectors) else vectors[tokens]
        scores, backprop_head = head((model.ops.asarray2f(X), questions), is_train)

    def backprop(gradient: Any) -> Any:
        # The encoder learns only when its last listener calls back, so even zeros go back.
        token_gradients = xp.zeros_like(vectors)
        if backprop_head:
            token_gradients[tokens] = backprop_head(model.ops.asarray2f(gradient))
        bounds = np.cumsum([len(array) for array in arrays])[:-1].tolist()
        return backprop_tok2vec(xp.split(token_gradients, bounds))

    return Answers(words, questions, scores if scores is None else to_numpy(scores)), backprop
