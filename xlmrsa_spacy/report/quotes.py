"""The reviews that a page holds: all of them, or past a size a random sample."""

import heapq
import random
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from ..analysis.schema import Entry
from ..records import Aspect, opinion_offsets, sentence_offsets, term_offsets
from .dates import Month
from .terms import term_key

MOST_REVIEWS = 100_000
MOST_CHARACTERS = 50_000_000
_TWO_CODE_UNITS = re.compile("[\U00010000-\U0010ffff]")


class QuotedAspect(NamedTuple):
    """form: The `term_key` of its term, or None if it is implicit.

    offsets: The start and end of its sentence, its term and its opinion words, or 0 and 0 for
    none. They are in UTF-16 code units, by which JavaScript counts.
    """

    category: str
    sentiment: str
    form: str | None
    offsets: tuple[int, ...]


class Quote(NamedTuple):
    """`source` and `row` are the two ends of its place, such as "a.csv, line" and 12."""

    text: str
    source: str
    row: int
    aspects: list[QuotedAspect]
    language: str
    overall: str | None
    month: Month | None
    rating: float | None
    groups: tuple[str, ...]
    flags: tuple[str, ...]


def category_of(aspect: Aspect) -> str:
    return aspect["category"] or "other"


def make_quote(entry: Entry, aspects: Sequence[Aspect], **facts: Any) -> Quote:
    wide = [found.start() for found in _TWO_CODE_UNITS.finditer(entry.text)]
    quoted = [
        QuotedAspect(
            category_of(aspect),
            aspect["sentiment"] or "",
            term_key(aspect["term"]) if aspect["term"] else None,
            tuple(
                offset + bisect_left(wide, offset)
                for find in (sentence_offsets, term_offsets, opinion_offsets)
                for offset in find(aspect) or (0, 0)
            ),
        )
        for aspect in aspects
    ]
    # The page is for passing on, and a path may name its owner.
    return Quote(entry.text, PurePath(entry.place.source).name, entry.place.number, quoted, **facts)


class Quotes:
    """Each review draws a lot. Those with the highest are kept, as many as fit in the limits."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Quote]] = []
        self._random = random.Random(0)
        self._seen = self._characters = 0
        # A short review with a lower lot than a dropped one would fit, but would bias the sample.
        self._highest_dropped = -1.0

    def add(self, quote: Quote) -> None:
        self._seen += 1
        if (lot := self._random.random()) <= self._highest_dropped:
            return
        heapq.heappush(self._heap, (lot, self._seen, quote))
        self._characters += len(quote.text)
        while len(self._heap) > MOST_REVIEWS or self._characters > MOST_CHARACTERS:
            self._highest_dropped, _, dropped = heapq.heappop(self._heap)
            self._characters -= len(dropped.text)

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[Quote]:
        """In the order of the input."""
        return (quote for _, _, quote in sorted(self._heap, key=lambda kept: kept[1]))
