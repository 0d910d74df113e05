"""What a row is, how large it may be, and which row of a sheet is its header."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .surveys import survey_header

# The limit of Python's csv module, which cannot be raised for one reader alone.
MAX_CELL = 131_072
MAX_COLUMNS = 1_000
# Exports often put a title and a few notes above the header.
HEAD_ROWS = 20
# A spreadsheet may save this many empty columns.
_SHEET_COLUMNS = 16_384
_NAME_WORDS = 3
_NESTED_DEPTH, _NESTED_ITEMS = 5, 2
_NUMBER = re.compile(r"\b\d+\b")

Record = tuple[int, Sequence[Any]]
"""A line's number and its cells, before the header is known."""


@dataclass(frozen=True)
class Row:
    """The cells of one row by column, and the line on which it starts.

    Where a format has no lines, `line` counts its rows.

    questions: What each column asks, in a survey that has a row for that.
    """

    line: int
    cells: dict[str, Any]
    questions: Mapping[str, str] = field(default_factory=dict)

    def text(self, column: str | None) -> str:
        """A cell without the space around it. Empty if no column is named."""
        return cell_text(find_cell(self.cells, column)).strip() if column else ""


@dataclass(frozen=True)
class Place:
    """Where a row is, for a message: "a.csv, line" and 12."""

    source: str
    number: int

    def __str__(self) -> str:
        return f"{self.source} {self.number}"


class UnsavedFormula(str):
    """A workbook's formula that has no saved value, and the `place` of its cell."""

    place: str


@dataclass(frozen=True)
class Header:
    """How to know the header: it names all of `required`, or, failing those, a `likely` column.

    required: Values of `column_key`.
    """

    required: tuple[str, ...] = ()
    likely: Callable[[str], bool] = lambda name: False

    def matches(self, cells: Sequence[Any]) -> bool:
        names = [cell_text(cell) for cell in cells]
        if self.required:
            return set(map(column_key, names)) >= set(self.required)
        return any(map(self.likely, names))

    def find(self, head: Sequence[Record]) -> int | None:
        """Which of a table's first records is the header by its names, if any is.

        A cell of the data may say "review" too, so only a title may stand above the header.
        """
        rows = [cells for _, cells in head]
        found = None
        for i, cells in enumerate(rows):
            if not self.matches(cells):
                continue
            under_title = all(_narrower(above, cells) for above in rows[:i])
            if self.required:
                is_header = under_title or (found is None and are_names(cells))
            elif i == 0:
                # Unless it is a title such as "Feedback", above a header that has no known name.
                is_header = filled(cells[1:]) > 0 or not any(
                    filled(below) > 1 and are_names(below) for below in rows[1:2]
                )
            else:
                is_header = are_names(cells) and (under_title or (i == 1 and _is_phrase(rows[0])))
            found = i if is_header else found
        return found

    def named_width(self, head: Sequence[Record]) -> int:
        """The filled cells of the header that `find` finds, or 0."""
        return 0 if (found := self.find(head)) is None else filled(head[found][1])


@lru_cache(maxsize=4 * MAX_COLUMNS)
def column_key(name: str) -> str:
    """A column's name without its case and spacing: "Start Char" is `start_char`."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().split())


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def find_cell(cells: dict[str, Any], column: str) -> Any:
    """A row's value in a column, whatever the case of its name. None if the row lacks it.

    A name with dots may be a path of JSON keys, as `flat_cells` writes it.
    """
    if column in cells:
        return saved_value(cells[column])
    key = column_key(column)
    within = flat_cells(cells) if "." in key else {}
    found = chain(cells.items(), within.items())
    return saved_value(next((cell for name, cell in found if column_key(name) == key), None))


def saved_value(cell: Any) -> Any:
    """A cell that is about to be used, so that a formula without a value is never taken for one."""
    if isinstance(cell, UnsavedFormula):
        raise InputError(
            f"{cell.place}: the formula {cell[:60]!r} has no saved value. Open the workbook in a "
            "spreadsheet and save it."
        )
    return cell


def flat_cells(cells: Mapping[Any, Any], *, depth: int = _NESTED_DEPTH) -> dict[str, Any]:
    """With nested objects as columns: `properties.text`, or `comments.0.text` in a list."""
    flat: dict[str, Any] = {}
    for name, cell in cells.items():
        inner: Any = cell
        # A table of results holds an object as its JSON.
        if isinstance(cell, str) and cell.startswith(('{"', '[{"')):
            with suppress(ValueError, RecursionError):
                inner = json.loads(cell)
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            inner = dict(enumerate(inner[:_NESTED_ITEMS]))
        if depth and inner and isinstance(inner, dict):
            flat |= {f"{name}.{k}": v for k, v in flat_cells(inner, depth=depth - 1).items()}
        else:
            flat[str(name)] = cell
    return flat


def filled(cells: Sequence[Any]) -> int:
    """How many of the cells are not blank."""
    return sum(bool(cell_text(cell).strip()) for cell in cells)


def listed(names: Sequence[str]) -> str:
    """Names for a message, quoted so that nothing in them reaches a terminal as a command."""
    shown = [repr(name[:60]) for name in names[:HEAD_ROWS]]
    return ", ".join(shown) + (" and more" if len(names) > HEAD_ROWS else "")


def rows_under_header(name: str, records: Iterator[Record], header: Header) -> Iterator[Row]:
    """Each record below the header, by column. `name` starts a message: "a.csv, line"."""
    records = (record for record in records if filled(record[1]))
    head = list(islice(records, HEAD_ROWS))
    if not head and not header.required:
        return
    survey = survey_header([[cell_text(cell) for cell in cells] for _, cells in head[:3]])
    if survey:
        head[: survey.rows] = [(head[0][0], survey.names)]
    below = head if survey else head[_header_index(name, head, header) :]
    names = _column_names(name, below)
    questions = dict(zip(names, survey.questions, strict=False)) if survey else {}
    for line, cells in chain(below[1:], records):
        if filled(cells[len(names) :]):
            raise InputError(
                f"{name} {line}: {len(cells)} cells, but the header has {len(names)}. Name every "
                "column, and put quotation marks around a cell that contains the separator."
            )
        yield Row(line, dict.fromkeys(names) | dict(zip(names, cells, strict=False)), questions)


def _header_index(name: str, head: list[Record], header: Header) -> int:
    if (named := header.find(head)) is not None:
        return named
    if header.required:
        line, found = max(head, key=lambda record: filled(record[1]), default=(1, ()))
        raise InputError(
            f"{name} {line}: expected a header row with {listed(header.required)}, "
            f"but found {listed([cell_text(cell) for cell in found]) or 'nothing'}."
        )
    rows = [cells for _, cells in head]
    fullest = max(rows, key=filled)
    first = next(i for i, cells in enumerate(rows) if _about_as_full(cells, fullest))
    # A note such as "Hotel:,Alma" is about as full as a table of three columns.
    for below in rows[first + 1 : first + 2]:
        if _narrower(rows[first], below) and are_names(below):
            return first + 1
    return first


def _about_as_full(cells: Sequence[Any], other: Sequence[Any]) -> bool:
    """A title fills a cell or two, and a header may leave one column unnamed."""
    return filled(cells) >= max(filled(other) - 1, min(filled(other), 2))


def _narrower(cells: Sequence[Any], other: Sequence[Any]) -> bool:
    last = max((i for i, cell in enumerate(other) if filled([cell])), default=0)
    return not filled(cells[last:]) or not _about_as_full(cells, other)


def are_names(cells: Sequence[Any]) -> bool:
    """Whether no cell has a number or is a sentence."""
    texts = map(cell_text, cells)
    return not any(len(text.split()) > _NAME_WORDS or _NUMBER.search(text) for text in texts)


def _is_phrase(cells: Sequence[Any]) -> bool:
    """Whether a row is one run of prose, which its commas may have split."""
    if filled(cells) == 1:
        return not are_names(cells)
    return all(cell_text(cell).startswith(" ") for cell in cells[1:])


def _column_names(name: str, head: list[Record]) -> list[str]:
    """A column that has values but no name, such as the index of a DataFrame, gets its number."""
    line, cells = head[0]
    names = [cell_text(cell) for cell in cells]
    while 0 < len(names) <= _SHEET_COLUMNS and not any(
        filled(row[len(names) - 1 : len(names)]) for _, row in head
    ):
        names.pop()
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{name} {line}: more than the limit of {MAX_COLUMNS:,} columns.")
    names = [column if column.strip() else f"column_{i}" for i, column in enumerate(names, 1)]
    if repeated := [key for key, count in Counter(map(column_key, names)).items() if count > 1]:
        raise InputError(f"{name} {line}: more than one column is named {listed(repeated)}.")
    return names
