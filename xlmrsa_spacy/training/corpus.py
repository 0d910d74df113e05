"""The corpus reader of `spacy train`: labelled reviews as Examples."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..corpora.docbin import read_corpus
from ..errors import InputError
from ..evaluation.prediction import make_input
from ..gold import Review, set_gold
from .sampling import SamplingWeights, make_sampling_weights
from .teaching import read_taught, text_key

Augmenter = Callable[[Language, Example], Iterable[Example]]


def make_example(nlp: Language, review: Review) -> Example:
    return Example(make_input(nlp, review), set_gold(nlp.make_doc(review.text), review))


class Corpus:
    """Called with a pipeline, it gives an epoch's examples. `make_corpus` explains its settings."""

    def __init__(
        self,
        path: Path | None,
        share_of: SamplingWeights,
        taught: Path | None,
        augmenter: Augmenter | None,
        seed: int | None,
    ) -> None:
        self._path, self._share_of, self._taught = path, share_of, taught
        self._augmenter, self._seed, self._generator = augmenter, seed, random.Random(seed)

    @cached_property
    def weighted_reviews(self) -> list[tuple[Review, float]]:
        """The texts that are used, each with how often it is read in an epoch."""
        if self._path is None:
            raise InputError("The corpus has no path. Pass --paths.train and --paths.dev.")
        reviews = list(read_corpus(self._path))
        vectors = read_taught(Path(self._taught)) if self._taught else {}
        for review in reviews if vectors else ():
            review.taught = vectors.get(text_key(review.text))
        used = filter(self._share_of, reviews)
        return [(review, max(self._share_of(review), bool(review.taught))) for review in used]

    def __call__(self, nlp: Language, part: slice = slice(None)) -> Iterator[Example]:
        """part: Which of the epoch's texts to give."""
        draw = random.Random(0) if self._seed is None else self._generator
        reviews = [
            review
            for review, share in self.weighted_reviews
            for _ in range(int(share + draw.random()))
        ]
        if self._seed is not None:
            draw.shuffle(reviews)
        for review in reviews[part]:
            example = make_example(nlp, review)
            yield from self._augmenter(nlp, example) if self._augmenter else [example]


@registry.readers("xlmrsa.Corpus.v1")
def make_corpus(
    path: Path | None,
    *,
    shares: dict[str, float] | None = None,
    taught: Path | None = None,
    augmenter: Augmenter | None = None,
    seed: int | None = None,
) -> Corpus:
    """Read a .spacy file, or a folder of them.

    shares: Patterns of sources, each with the share of their texts to read in an epoch.
    taught: A folder from `xlmrsa teach`. A text that it has is read at least once in an epoch,
        unless its share is 0.
    seed: Draw a new, shuffled sample in each epoch. Without it, the same texts come in order.
    """
    return Corpus(path, make_sampling_weights(shares or {}), taught, augmenter, seed)
