"""A second reading of a liked or disliked cell, under the heading that its writer saw.

"Friendlier staff" is praise by itself, and a complaint under "Cons:". "Great staff" stays praise.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.tokens import Doc

from ..io.parts import HEADINGS
from ..records import Polarity

type Pipe = Callable[[Iterable[str]], Iterator[Doc]]

_SIDES: tuple[Polarity, ...] = ("positive", "negative")
_NO_OPINION_WORDS = "the shower"


def read_headed(pipe: Pipe, cells: Sequence[tuple[str, Polarity | None]]) -> Iterator[Doc]:
    """A Doc for each text under its heading, or none at all if the pipeline ignores headings."""
    if cells and _heeds_headings(pipe):
        yield from pipe(HEADINGS[polarity] + text for text, polarity in cells)


def _heeds_headings(pipe: Pipe) -> bool:
    docs = pipe(HEADINGS[side] + _NO_OPINION_WORDS for side in _SIDES)
    found = [{aspect["sentiment"] for aspect in doc._.aspect_sentiment} for doc in docs]
    return found == [{side} for side in _SIDES]
