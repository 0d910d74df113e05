"""Write text so that a spreadsheet shows it, and never runs it as a formula."""

import csv
import re
from collections.abc import Iterable
from io import TextIOWrapper
from typing import Any, BinaryIO

# Earlier apostrophes count too, so that the guard can be taken off again.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
# A spreadsheet that does not split on commas sees no quoting, and starts a cell at each of these.
_SEPARATOR, _THEN_FORMULA = r"([;\t\r\n])", r"""(?=(?:['"]|[^\S\t\r\n])*[=+\-@＝＋－＠])"""
_INNER_FORMULA = re.compile(_SEPARATOR + _THEN_FORMULA)
_INNER_GUARD = re.compile(f"{_SEPARATOR}'{_THEN_FORMULA}")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def guard_formula(cell: str) -> str:
    """A CSV cell that a spreadsheet shows as text, where it would otherwise run it or a part."""
    if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        cell = f"'{cell}"
    return _INNER_FORMULA.sub(r"\1'", cell)


def unguard_formula(cell: str, *, inner: bool = True) -> str:
    """inner: False for version 1, which guarded only the start of a cell."""
    if inner:
        cell = _INNER_GUARD.sub(r"\1", cell)
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(rows: Iterable[Iterable[Any]], file: BinaryIO) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
        csv.writer(text).writerows(
            [guard_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def with_text(cell: Any, text: str) -> Any:
    """Put `text` in a cell of openpyxl's, and return that cell."""
    # The setter takes "=1+1" for a formula, and cuts a text that escapes have lengthened.
    cell._value = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell.data_type = "s"
    return cell
