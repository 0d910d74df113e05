"""Open a table of any format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

from ..errors import InputError
from .decoding import bounded_lines, detect_encoding, open_text
from .delimited import delimited_rows, is_table, separator
from .objects import json_lines_rows, json_rows, parquet_rows
from .rows import (
    HEAD_ROWS,
    MAX_CELL,
    MAX_COLUMNS,
    Header,
    Place,
    Row,
    cell_text,
    column_key,
    filled,
    listed,
    saved_value,
)
from .workbooks import choose_sheet, sheet_rows

Format = Literal["csv", "tsv", "xlsx", "xls", "ods", "json", "jsonl", "parquet", "txt"]

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_FORMATS: dict[str, Format] = {
    **dict.fromkeys(JSON_LINES_SUFFIXES, "jsonl"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xls",
    ".xlsb": "xls",
    ".ods": "ods",
    ".json": "json",
    ".parquet": "parquet",
}
WORKBOOKS = ("xlsx", "xls", "ods")
_SIGNATURES: dict[bytes, Format] = {
    b"PK\3\4": "xlsx",
    b"\xd0\xcf\x11\xe0": "xls",
    b"PAR1": "parquet",
}
_UNREADABLE_SUFFIXES = (".numbers", ".doc", ".docx", ".pdf", ".zip")
_UNITS = {**dict.fromkeys(WORKBOOKS, "row"), "parquet": "row", "json": "item"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


@dataclass(frozen=True, kw_only=True)
class Saved:
    """How a file was saved, where that cannot be told from the file.

    sheet: A workbook's sheet, or a list in a JSON object.
    quoted: False for a file in which a quotation mark is an ordinary character.
    """

    format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    quoted: bool = True


class Table:
    """A file's rows, with columns and values as it has them. Empty rows are left out.

    It is read again, a row at a time, whenever it is iterated. Plain text has the column `text`.
    """

    def __init__(self, path: Path, *, header: Header, saved: Saved) -> None:
        self.path = path
        self.header = header
        self.saved = saved
        self.format = saved.format or format_by_name(path) or self._format_by_content()

    @cached_property
    def encoding(self) -> str:
        return self.saved.encoding or detect_encoding(self.path)

    @cached_property
    def sheet(self) -> str:
        return choose_sheet(self.path, self.header, sheet=self.saved.sheet, kind=self.format)

    def layout(self) -> str:
        """How the file is read, in words."""
        if self.format in WORKBOOKS:
            return f"the sheet {listed([self.sheet])}"
        if self.format == "parquet":
            return "Parquet"
        kind = {"json": "JSON", "jsonl": "JSON Lines", "txt": "a review on each line"}.get(
            self.format
        )
        kind = kind or f"a table with {_SEPARATORS[separator(self._head(), self.header)]}"
        return f"{kind}, in {self.encoding}"

    def keyed(self, row: Row) -> Row:
        """With cells by `column_key`. Each is a string, except in JSON and Parquet."""
        typed = self.format in ("json", "jsonl", "parquet")
        cells = {column_key(name): saved_value(cell) for name, cell in row.cells.items()}
        return Row(row.line, cells if typed else {k: cell_text(v) for k, v in cells.items()})

    def place(self, row: Row) -> Place:
        return Place(f"{self.path}, {_UNITS.get(self.format, 'line')}", row.line)

    def __iter__(self) -> Iterator[Row]:
        for row in self._rows():
            if len(row.cells) > MAX_COLUMNS:
                raise InputError(
                    f"{self.place(row)}: more than the limit of {MAX_COLUMNS:,} columns."
                )
            for name, cell in row.cells.items():
                if isinstance(cell, str) and len(cell) > MAX_CELL:
                    raise InputError(
                        f"{self.place(row)}: {listed([name])} is longer than the limit of "
                        f"{MAX_CELL:,} characters."
                    )
            if any(filled([cell]) for cell in row.cells.values()):
                yield row

    def _rows(self) -> Iterator[Row]:
        path, header = self.path, self.header
        if self.format in WORKBOOKS:
            return sheet_rows(path, header, sheet=self.sheet, kind=self.format)
        if self.format == "parquet":
            return parquet_rows(path)
        encoding = self.encoding
        match self.format:
            case "json":
                return json_rows(path, header, encoding=encoding, name=self.saved.sheet)
            case "jsonl":
                return json_lines_rows(path, header, encoding=encoding)
            case "txt":
                return self._lines()
        return delimited_rows(path, header, encoding=encoding, quoted=self.saved.quoted)

    def _lines(self) -> Iterator[Row]:
        with open_text(self.path, encoding=self.encoding) as file:
            for number, line in enumerate(bounded_lines(self.path, file), start=1):
                yield Row(number, {"text": line.rstrip("\r\n")})

    def _head(self) -> list[str]:
        with open_text(self.path, encoding=self.encoding) as file:
            return list(islice(bounded_lines(self.path, file), 2 * HEAD_ROWS))

    def _format_by_content(self) -> Format:
        """For standard input, and for .txt, which is also what Excel calls its tabbed text."""
        if self.path.suffix.lower() in _UNREADABLE_SUFFIXES:
            raise InputError(f"{self.path}: cannot read this kind of file. Save it as CSV or xlsx.")
        with self.path.open("rb") as file:
            if binary := _SIGNATURES.get(file.read(4)):
                return binary
        first = next((text for row in self._lines() if (text := row.cells["text"].strip())), "")
        if "\0" in first.rstrip("\0"):
            raise InputError(f"{self.path} is not plain text. Give --format or --encoding.")
        if first in ("{", "[") or first.startswith(('["', "[{")):
            return "json"
        if first.startswith('{"'):
            return "jsonl"
        named = self.header.required not in ((), ("text",))
        return "csv" if named or is_table(self._head(), self.header) else "txt"


def format_by_name(path: Path) -> Format | None:
    return _FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def read_table(path: Path, *, required: Iterable[str], quoted: bool = True) -> Iterator[Row]:
    """The rows of a published table with the `required` columns, as `Table.keyed` has them."""
    header = Header(tuple(map(column_key, required)))
    table = Table(
        path, header=header, saved=Saved(format=format_by_name(path) or "csv", quoted=quoted)
    )
    for row in map(table.keyed, table):
        if not row.cells.keys() >= set(header.required):
            kind = "a row" if table.format == "parquet" else "a JSON object"
            raise InputError(f"{table.place(row)}: expected {kind} with {listed(header.required)}.")
        yield row
