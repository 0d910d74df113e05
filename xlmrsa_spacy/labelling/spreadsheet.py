"""Pre-labelled sentences as a table with a row for each aspect, which `xlmrsa convert` reads.

It has no offsets, since they would go stale when someone corrects a term.
"""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from ..corpora.alignment import numbered_occurrences
from ..gold import Review
from ..io.spreadsheets import with_text, write_csv
from ..io.workbooks import SHEET_ROWS
from ..records import SENTIMENTS, Aspect, term_offsets

_WIDTHS = {"text": 80, "term": 24, "category": 18, "sentiment": 12, "occurrence": 12, "group": 14}
_LETTERS = dict(zip(_WIDTHS, "ABCDEF", strict=True))
_TEXT_FORMAT = "@"


def write_table(reviews: Sequence[Review], file: BinaryIO) -> None:
    write_csv(_rows(reviews), file)


def write_workbook(reviews: Sequence[Review], categories: Sequence[str], file: BinaryIO) -> None:
    """With menus for the category, which may also be a new one, and for the sentiment."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    sheet = workbook.active
    sheet.title, sheet.freeze_panes = "Labels", "A2"
    for name, width in _WIDTHS.items():
        sheet.column_dimensions[_LETTERS[name]].width = width
    for number, row in enumerate(_rows(reviews), start=1):
        for column, text in enumerate(row, start=1):
            cell = sheet.cell(number, column)
            # In any other format, editing "- no lift" makes a formula of it, and "1/2" a date.
            cell.number_format = _TEXT_FORMAT
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(name=cell.font.name, size=cell.font.size, bold=number == 1)
            if text:
                with_text(cell, text)
    # A menu that is written out in its rule holds only 255 characters, and no comma.
    menus = workbook.create_sheet("Menus")
    menus.sheet_state = "hidden"
    for letter, name, choices in ("A", "sentiment", SENTIMENTS), ("B", "category", categories):
        for number, choice in enumerate(choices, start=1):
            with_text(menus[f"{letter}{number}"], choice)
        if choices:
            menu = DataValidation(
                type="list",
                formula1=f"Menus!${letter}$1:${letter}${len(choices)}",
                allow_blank=True,
                showErrorMessage=name == "sentiment",
                sqref=f"{_LETTERS[name]}2:{_LETTERS[name]}{SHEET_ROWS}",
            )
            sheet.add_data_validation(menu)
    workbook.save(file)


def _rows(reviews: Sequence[Review]) -> Iterator[list[str | None]]:
    yield [*_WIDTHS]
    for review in reviews:
        rows = (
            (own["term"], own["category"], own["sentiment"], _occurrence(review.text, own))
            for own in review.aspects
        )
        # Aspects may differ only in their opinion words.
        for cells in dict.fromkeys(rows) or [(None,) * 4]:
            yield [review.text, *cells, review.group]


def _occurrence(text: str, aspect: Aspect) -> str | None:
    """Which one the term is, where the sentence has it more than once."""
    places, own = numbered_occurrences(text, aspect["term"] or ""), term_offsets(aspect)
    return str(places.index(own) + 1) if own and len(places) > 1 and own in places else None
