"""The one reader of users' reviews: each row of a table, with the text that its columns make."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Polarity
from .parts import Part
from .reading import Saved, Table
from .review_columns import review_columns, role_of
from .rows import Header, Place, Row, cell_text, column_key, find_cell, flat_cells, listed
from .vocabulary import is_placeholder, names_review

_SAMPLE_ROWS = 200
_POLARITIES: dict[str | None, Polarity] = {"liked": "positive", "disliked": "negative"}
_HOLDS = {None: "the review", "positive": "what is liked", "negative": "what is disliked"}

TextColumns = dict[str, Polarity | None]
"""The columns of a review in order, each with the polarity that its heading gives."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user says of a table. With no column named, the review's are detected."""

    text_columns: Sequence[str] = ()
    liked_columns: Sequence[str] = ()
    disliked_columns: Sequence[str] = ()
    saved: Saved = Saved()  # noqa: RUF009

    @property
    def named(self) -> list[str]:
        return [*self.text_columns, *self.liked_columns, *self.disliked_columns]

    def named_columns(self, questions: Mapping[str, str] | None = None) -> TextColumns:
        """questions: What each column of a survey asks."""
        asked = {column_key(name): question for name, question in (questions or {}).items()}
        spellings: dict[str, str] = {}

        def spelt(name: str) -> str:
            return spellings.setdefault(column_key(name), name)

        columns: TextColumns = {
            spelt(name): _POLARITIES.get(role_of(name, asked.get(column_key(name), "")))
            for name in self.text_columns
        }
        columns |= {spelt(name): "positive" for name in self.liked_columns}
        return columns | {spelt(name): "negative" for name in self.disliked_columns}


class ReviewTable(Table):
    """A table of reviews.

    required: Further columns that it must have.
    preferred: The review's column, if the table has it and the user names none.
    """

    def __init__(
        self,
        path: Path,
        reading: Reading,
        *,
        required: Iterable[str] = (),
        preferred: str | None = None,
    ) -> None:
        self.required = [*reading.named, *required]
        header = Header(tuple(map(column_key, self.required)), names_review)
        super().__init__(path, header=header, saved=reading.saved)
        self.reading = reading
        self.sample = list(islice(self, _SAMPLE_ROWS))
        if (
            preferred
            and not reading.named
            and self.sample
            and preferred in map(column_key, self.sample[0].cells)
        ):
            self.reading = replace(reading, text_columns=[preferred])

    @cached_property
    def columns(self) -> TextColumns:
        if not self.sample:
            return {}
        for name in self.required:
            # In JSON, the first rows may leave a column out.
            keys = (map(column_key, {**row.cells, **flat_cells(row.cells)}) for row in self)
            if not any(column_key(name) in own for own in keys):
                raise InputError(
                    f"{self.path} has no column {name!r}, only "
                    f"{listed([*flat_cells(self.sample[0].cells)])}."
                )
        reading = self.reading
        if not reading.named:
            reading = replace(reading, text_columns=review_columns(self.path, self.sample))
        return reading.named_columns(self.sample[0].questions)

    def describe(self) -> str:
        """What was chosen, for the user to check."""
        chosen = (f"{listed([name])} is {_HOLDS[side]}" for name, side in self.columns.items())
        columns = "" if self.format == "txt" else ", ".join(chosen)
        return "; ".join(filter(None, (f"{self.path}: {self.layout()}", columns)))

    def reviews(self) -> Iterator[tuple[Row, str, tuple[Part, ...]]]:
        """Each row, with what `join_columns` makes of it."""
        columns = self.columns
        return ((row, *join_columns(self.place(row), row.cells, columns)) for row in self)

    def rows_with_text(self) -> Iterator[Row]:
        """For labels, whose offsets index one cell: rows by `column_key`, with it as `text`."""
        if len(self.columns) > 1:
            raise InputError(
                f"{self.path}: labels belong to one text, but {listed([*self.columns])} could "
                "each be it. Name one with --text-column."
            )
        for name in self.columns:
            for row in self:
                cells = self.keyed(row).cells
                cells.pop(column_key(name), None)
                yield replace(row, cells=cells | {"text": find_cell(row.cells, name)})


def join_columns(
    place: Place, cells: dict[str, Any], columns: Mapping[str, Polarity | None]
) -> tuple[str, tuple[Part, ...]]:
    """A row's review, with a line for each column, and its parts if any has a polarity."""
    text, parts = "", []
    for name, polarity in columns.items():
        cell = find_cell(cells, name)
        if isinstance(cell, list | dict | bytes):
            raise InputError(f"{place}: {name!r} must be text, not {cell!r:.40}.")
        words = cell_text(cell)
        if is_placeholder(words) or (len(columns) > 1 and not words.strip()):
            continue
        if text:
            # One line break before a small letter may pass for a wrapped line.
            text += "\n\n" if words.lstrip()[0].islower() else "\n"
        parts.append(Part(len(text), len(text) + len(words), polarity))
        text += words
    return text, tuple(parts) if any(part.polarity for part in parts) else ()
