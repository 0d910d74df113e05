"""Results as JSON Lines, CSV, xlsx, Parquet or a DocBin."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from spacy.vocab import Vocab

from ..chunking import chunks
from ..corpora.docbin import SUFFIX, new_docbin
from ..errors import InputError, require_extra
from ..extensions import EXTENSIONS, register_extensions
from ..io.rows import MAX_CELL
from ..io.spreadsheets import with_text, write_csv
from ..io.workbooks import SHEET_ROWS
from ..pipeline.factories.aspects import OUTPUT_SETTINGS
from ..pipeline.spans import set_spans
from ..text.tokenizer import Tokenizer, encodable
from .saved import CELLS_KEY
from .schema import (
    ASPECT_COLUMNS,
    Analyzed,
    aspect_rows,
    own_column_names,
    review_object,
)

Columns = Mapping[str, Mapping[type, Any]]
"""The user's columns, each with one value of every type that it holds."""

SHEET_NAME = "Aspects"
_SHEET_CELL = 32_767
# Excel keeps fifteen digits of a number.
_SHEET_NUMBER = 10**15
_GROUP_ROWS, _GROUP_CHARACTERS = 8192, 2**24


class Writer(NamedTuple):
    write: Callable[[Iterable[Analyzed], Columns, BinaryIO], None]
    longest_cell: int = MAX_CELL


def find_writer(path: Path, sources: Sequence[Path | str] = ()) -> Writer:
    """The writer that a file's extension asks for. Parquet keeps the types of Parquet `sources`."""
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(f"Cannot tell the format of {path}. End it with {', '.join(_WRITERS)}.")
    if suffix == ".parquet":
        require_extra("data", "pyarrow", feature="Parquet")
        files = [source for source in sources if isinstance(source, Path)]
        return Writer(partial(_write_parquet, files=files))
    return _WRITERS[suffix]


def write_json_lines(analyzed: Iterable[Analyzed], columns: Columns, file: BinaryIO) -> None:
    for entry, result in analyzed:
        line = _to_json(review_object(entry, result))
        # For half an emoji, Python's escape is also JSON's.
        file.write(f"{line}\n".encode("utf-8", "backslashreplace"))


def _write_csv(analyzed: Iterable[Analyzed], columns: Columns, file: BinaryIO) -> None:
    write_csv((map(_scalar, row) for row in _table(analyzed, columns)), file)


def _write_xlsx(analyzed: Iterable[Analyzed], columns: Columns, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(SHEET_NAME)
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        value = _sheet_value(value)
        return with_text(WriteOnlyCell(sheet), value) if isinstance(value, str) else value

    try:
        for number, row in enumerate(_table(analyzed, columns), start=1):
            if number > SHEET_ROWS:
                raise InputError(f"A sheet ends at {SHEET_ROWS:,} rows. Write .csv or .parquet.")
            sheet.append([cell(value) for value in row])
        workbook.save(file)
    except BaseException:
        # openpyxl keeps the rows in a temporary file, and has no public way to give it up. After
        # a signal its writer may be in any state, and its exit hook then removes the file.
        with suppress(Exception):
            sheet.close()
            sheet._writer.cleanup()
        raise


def _write_parquet(
    analyzed: Iterable[Analyzed], columns: Columns, file: BinaryIO, *, files: Sequence[Path] = ()
) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from .arrow import arrow_type, own_types

    rows = _table(analyzed, columns)
    types = [*own_types(columns, files), *map(arrow_type, ASPECT_COLUMNS.values())]
    schema = pa.schema(zip(map(encodable, next(rows)), types, strict=True))
    with pq.ParquetWriter(file, schema) as writer:
        for group in chunks(rows, count=_GROUP_ROWS, size=_GROUP_CHARACTERS, size_of=_characters):
            arrays = [
                [v if v is None else str(_scalar(v)) for v in values]
                if kind == pa.string()
                else values
                for kind, values in zip(types, zip(*group, strict=True), strict=True)
            ]
            writer.write_table(pa.table(arrays, schema=schema))


def _characters(row: list[Any]) -> int:
    return sum(len(cell) for cell in row if isinstance(cell, str))


def _write_docbin(analyzed: Iterable[Analyzed], columns: Columns, file: BinaryIO) -> None:
    register_extensions()
    tokenizer = Tokenizer(Vocab())
    docs = new_docbin()
    for entry, result in analyzed:
        doc = tokenizer(entry.text)
        values = json.loads(encodable(_to_json(review_object(entry, result))))
        for name in EXTENSIONS:
            doc._.set(name, values.pop(name))
        del values["text"]
        doc.user_data[CELLS_KEY] = values
        set_spans(doc, str(OUTPUT_SETTINGS["spans_key"]))
        docs.add(doc)
    file.write(docs.to_bytes())


def _table(analyzed: Iterable[Analyzed], columns: Columns) -> Iterator[list[Any]]:
    header = [*own_column_names(columns).values(), *ASPECT_COLUMNS]
    return chain([header], aspect_rows(analyzed, columns))


def _to_json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
    except ValueError:
        # JSON has no NaN or infinity, and only the parser has a hook for them.
        finite = json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None)
        return json.dumps(finite, ensure_ascii=False)


def _plain(value: Any) -> Any:
    """What JSON holds for a value from a workbook or from Parquet."""
    if isinstance(value, Decimal):
        return int(value) if str(value).lstrip("-").isdigit() else float(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _scalar(value: Any) -> Any:
    """What one cell holds for any value."""
    if isinstance(value, list | tuple | dict):
        value = _to_json(value)
    elif not isinstance(value, str | int | float | date | None):
        value = _plain(value)
    return encodable(value) if isinstance(value, str) else value


def _sheet_value(value: Any) -> Any:
    """A sheet has no time zones, no infinity and no long ids, so those become text."""
    value = _scalar(value)
    if isinstance(value, datetime) and value.tzinfo:
        return value.isoformat()
    if isinstance(value, int | float) and abs(value) >= _SHEET_NUMBER:
        return str(value)
    return value


_WRITERS = {
    ".jsonl": Writer(write_json_lines),
    ".ndjson": Writer(write_json_lines),
    ".csv": Writer(_write_csv),
    ".xlsx": Writer(_write_xlsx, _SHEET_CELL),
    ".parquet": Writer(_write_parquet),
    SUFFIX: Writer(_write_docbin),
}
