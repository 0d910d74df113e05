"""The cells that a review's text was joined from, such as a liked and a disliked one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..records import Polarity

PARTS_COLUMN = "xlmrsa_parts"
"""Where the liked and disliked cells lie in `text`, so that it can be analysed again alike."""

HEADINGS: dict[Polarity | None, str] = {"positive": "Pros: ", "negative": "Cons: ", None: ""}
"""What a model reads before a cell of this polarity, since "the shower" alone says nothing."""

_PART = re.compile(r"(\d+)-(\d+)(?: (positive|negative))?")


class Part(NamedTuple):
    """Where one column's cell lies in a review's text, and the polarity of that column."""

    start: int
    end: int
    polarity: Polarity | None


def format_parts(parts: Iterable[Part]) -> str:
    """As "0-7 positive, 9-19 negative, 20-41"."""
    return ", ".join(f"{start}-{end} {polarity or ''}".strip() for start, end, polarity in parts)


def parse_parts(cell: str) -> tuple[Part, ...]:
    return tuple(Part(int(start), int(end), p or None) for start, end, p in _PART.findall(cell))
