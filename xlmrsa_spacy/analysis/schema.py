"""The two saved forms of results: an object for each review, and a row for each aspect.

Both carry their version in a column of its own, so it survives `cat`, `head` and a spreadsheet.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from ..extensions import EXTENSIONS
from ..io.parts import Part
from ..io.rows import Place, column_key
from ..io.versions import RESULTS_FORMAT, VERSION_COLUMN
from ..records import Aspect
from .results import Result

OWN_PREFIX = "input_"
# Aspects grow in number with a review, so repeating any length would take quadratic space.
LONGEST_REPEATED = 5_000


def plain_type(hint: Any) -> type:
    """`str`, `int` or `float`, for the hint of such a value that may be optional or a Literal."""
    if arguments := get_args(hint):
        return plain_type(arguments[0])
    return hint if isinstance(hint, type) else type(hint)


OBJECT_KEYS = ("text", *EXTENSIONS, VERSION_COLUMN)
ASPECT_COLUMNS: dict[str, type] = {
    "review_number": int,
    "text": str,
    **{name: plain_type(hint) for name, hint in get_type_hints(Aspect).items()},
    "overall_sentiment": str,
    "overall_confidence": float,
    "overall_score": float,
    "detected_language": str,
    "culture": str,
    "culture_shift": str,
    VERSION_COLUMN: int,
}
"""The columns of a row for one aspect, with their types."""
ADDED_IN = {"score": 2, "overall_score": 2}
"""The version that brought each later column. In an earlier file, that name is the user's."""

_NO_ASPECT = dict.fromkeys(Aspect.__annotations__)


@dataclass(frozen=True)
class Entry:
    """One review as it was read: where, with which cells, and its result if that was saved.

    culture: The context that the caller gave when the result was saved.
    """

    place: Place
    cells: dict[str, Any]
    text: str
    result: Result | None = None
    parts: tuple[Part, ...] = ()
    culture: str | None = None


Analyzed = tuple[Entry, Result]


class LongInteger:
    """The kind of cell that is an integer of 64 bits, but too long for a float to hold."""


def review_object(entry: Entry, result: Result) -> dict[str, Any]:
    """The review's own cells, its text and the Doc extensions."""
    own = entry.cells
    if not own.keys().isdisjoint(OBJECT_KEYS):
        own = {free_name(name, own) if name in OBJECT_KEYS else name: own[name] for name in own}
    return {**own, "text": entry.text, **result, VERSION_COLUMN: RESULTS_FORMAT}


def own_column_names(columns: Collection[str]) -> dict[str, str]:
    """What each of the user's columns is called beside `ASPECT_COLUMNS`, whatever their case."""
    names: dict[str, str] = {}
    taken = set(ASPECT_COLUMNS)
    for column in columns:
        name = column
        while column_key(name) in taken or (name != column and name in columns):
            name = OWN_PREFIX + name
        names[column] = name
        taken.add(column_key(name))
    return names


def aspect_rows(analyzed: Iterable[Analyzed], columns: Collection[str]) -> Iterator[list[Any]]:
    """The user's `columns`, then `ASPECT_COLUMNS`. A review with no aspect has one row.

    A cell longer than `LONGEST_REPEATED` is only in the first row of its review.
    """
    for number, (entry, result) in enumerate(analyzed, start=1):
        own = [entry.cells.get(column) for column in columns]
        overall, shift = result["overall_sentiment"], result["culture_shift"]
        review: dict[str, Any] = {
            "review_number": number,
            "text": entry.text,
            "overall_sentiment": overall and overall["sentiment"],
            "overall_confidence": overall and overall["confidence"],
            "overall_score": overall and overall.get("score"),
            "detected_language": result["detected_language"],
            "culture": result["culture"],
            "culture_shift": shift and shift["shift"],
            VERSION_COLUMN: RESULTS_FORMAT,
        }
        aspects: list[Any] = result["aspect_sentiment"] or [_NO_ASPECT]
        for position, aspect in enumerate(aspects):
            if position == 1:
                own, review["text"] = [*map(_repeated, own)], _repeated(entry.text)
            values = _NO_ASPECT | review | aspect
            yield [*own, *(values[column] for column in ASPECT_COLUMNS)]


def _repeated(cell: Any) -> Any:
    return cell if len(str(cell)) <= LONGEST_REPEATED else None


def free_name(name: str, taken: Collection[str]) -> str:
    """What a user's column is called when we need its name."""
    while name in taken:
        name = OWN_PREFIX + name
    return name
