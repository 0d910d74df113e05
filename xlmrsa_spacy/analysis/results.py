"""Run a pipeline over any number of texts, in memory that does not grow."""

from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from typing import Any, NamedTuple, TypedDict, cast

from spacy.language import Language
from spacy.tokens import Doc

from ..chunking import chunks
from ..extensions import EXTENSIONS, register_extensions
from ..io.parts import Part
from ..loading import component_names
from ..pipeline.categorizer import Categorizer
from ..pipeline.cleaner import cleaner_names
from ..pipeline.culture import CultureShiftHead
from ..pipeline.encoder import Encoder
from ..pipeline.extractor import AspectExtractor
from ..pipeline.fallback import Fallback
from ..pipeline.language import LanguageDetector
from ..pipeline.normalizers import Normalizer
from ..pipeline.sentiment import Sentiment
from ..records import Aspect, CategorySentiment, CultureShift, OverallSentiment
from .sides import read_sides

# The encoder works one batch ahead and idles at the end of a chunk, so a chunk holds many batches.
_CHUNK_TEXTS = 4096
_CHUNK_CHARACTERS = 500_000


class Request(NamedTuple):
    """A text to analyse, and its cultural context if the caller knows it.

    parts: Where each column lies, in a text that has a liked or a disliked one.
    """

    text: str
    culture: str | None = None
    parts: tuple[Part, ...] = ()


class Result(TypedDict):
    """A Doc's extensions, as plain values."""

    aspect_sentiment: list[Aspect]
    category_sentiment: dict[str, CategorySentiment]
    overall_sentiment: OverallSentiment | None
    detected_language: str | None
    culture: str | None
    culture_shift: CultureShift | None


Analyzer = Callable[[Iterable[Request]], Iterator[Result]]
"""Gives one result for each request, in order."""


def doc_result(doc: Doc) -> Result:
    extensions: Any = doc._
    return cast(Result, {name: extensions.get(name) for name in EXTENSIONS})


def analyze_texts(
    nlp: Language, requests: Iterable[Request], *, culture_shift: bool = True
) -> Iterator[Result]:
    """One result for each request, in order. The words that it meets do not stay in the Vocab.

    culture_shift: False if it is not wanted. It takes an encoder pass over each whole review, which
        one with decisive liked or disliked cells otherwise does without.
    """
    register_extensions()
    shift_heads = component_names(nlp, CultureShiftHead)
    unwanted = [] if culture_shift else shift_heads
    replaced = [
        *component_names(nlp, Encoder, AspectExtractor, Sentiment, Fallback, Categorizer),
        *unwanted,
    ]
    # Any other component may need the whole review's vectors or aspects.
    independent = [*component_names(nlp, LanguageDetector, Normalizer), *cleaner_names(nlp)]
    can_skip = set(nlp.pipe_names) <= {*replaced, *independent}
    for chunk in chunk_requests(requests):
        with nlp.memory_zone():
            sided = [row for row, request in enumerate(chunk) if request.parts]
            reviews = [(chunk[row].text, chunk[row].parts) for row in sided]
            sides = dict(zip(sided, read_sides(nlp, reviews, disable=shift_heads), strict=True))
            decided = {row for row, own in sides.items() if can_skip and own.decisive}
            for row, doc in merge(
                _read(nlp, chunk, set(range(len(chunk))) - decided, disable=unwanted),
                _read(nlp, chunk, decided, disable=replaced),
            ):
                if row in sides:
                    sides[row].apply(doc)
                yield doc_result(doc)


def _read(
    nlp: Language, chunk: list[Request], rows: set[int], *, disable: list[str]
) -> Iterator[tuple[int, Doc]]:
    """The Docs of some rows, in order."""
    docs = nlp.pipe((_make_doc(nlp, chunk[row]) for row in sorted(rows)), disable=disable)
    return zip(sorted(rows), docs, strict=True)


def chunk_requests(
    requests: Iterable[Request], *, count: int = _CHUNK_TEXTS
) -> Iterator[list[Request]]:
    """Lists of up to `count` requests, or fewer that are long."""
    return chunks(requests, count=count, size=_CHUNK_CHARACTERS, size_of=lambda r: len(r.text))


def _make_doc(nlp: Language, request: Request) -> Doc:
    doc = nlp.make_doc(request.text)
    if request.culture:
        doc._.culture = request.culture
    return doc
