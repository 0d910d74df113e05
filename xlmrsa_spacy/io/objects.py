"""Formats in which each row names its own columns: JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError, require_extra
from .decoding import bounded_lines, open_text
from .json_lists import rows_prefix
from .rows import Header, Row, listed

_JSON_BLOCK = 2**16
_PARQUET_BATCH = 1024
# An escaped backslash, a pair of surrogates, or in the group, half of a pair.
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)


def json_lines_rows(path: Path, header: Header, *, encoding: str | None) -> Iterator[Row]:
    with open_text(path, encoding=encoding) as file:
        for line, content in enumerate(bounded_lines(path, file), start=1):
            if content.strip():
                try:
                    value = json.loads(content, parse_constant=lambda _: None, strict=False)
                except (ValueError, RecursionError) as error:
                    raise InputError(f"{path}, line {line}: not valid JSON ({error}).") from error
                yield _row(f"{path}, line", line, value, header)


def json_rows(
    path: Path, header: Header, *, encoding: str | None, name: str | None
) -> Iterator[Row]:
    """The items of the file's list, which may be wrapped in an object, read one at a time.

    name: Which list, if the object has several, as "result.reviews".
    """
    import ijson

    number = 0
    with open_text(path, encoding=encoding) as file:

        def from_start() -> Any:
            file.seek(0)
            return ijson.from_iter(_json_blocks(file))

        try:
            prefix = rows_prefix(
                path, ijson.parse(from_start(), multiple_values=True), header, name
            )
            items = ijson.items(from_start(), prefix, multiple_values=True)
            for number, value in enumerate(items, start=1):
                # As in JSON Lines. ijson's own `use_float` refuses a long integer.
                value = json.loads(json.dumps(value, default=float))
                yield _row(f"{path}, item", number, value, header)
        except (ijson.JSONError, RecursionError) as error:
            cause = str(error).partition("\n")[0][:100]
            raise InputError(f"{path}, item {number + 1}: not valid JSON ({cause!r}).") from error


def _json_blocks(file: TextIO) -> Iterator[bytes]:
    """With U+FFFD for half an emoji, which ijson would turn into "?" or into invalid UTF-8."""

    def mended(parts: list[str]) -> bytes:
        return _ESCAPE.sub(
            lambda found: "\ufffd" if found[1] else found[0], "".join(parts)
        ).encode()

    pending: list[str] = []
    while block := file.read(_JSON_BLOCK):
        # No escape goes on after a quotation mark.
        head, quote, rest = block.rpartition('"')
        if quote:
            yield mended([*pending, head, quote])
            pending.clear()
        pending.append(rest)
    yield mended(pending)


def parquet_rows(path: Path) -> Iterator[Row]:
    require_extra("data", "pyarrow", feature="Parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=2**20) as file:
            batches = file.iter_batches(_PARQUET_BATCH)
            rows = (cells for batch in batches for cells in batch.to_pylist())
            for number, cells in enumerate(rows, start=1):
                # pandas saves a missing number as NaN, the one value that differs from itself.
                yield Row(number, {k: v if v == v else None for k, v in cells.items()})
    except pa.ArrowException as error:
        raise InputError(f"{path} is damaged or is not a Parquet file.") from error


def _row(name: str, number: int, value: Any, header: Header) -> Row:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        columns = f" with {listed(header.required)}" if header.required else ""
        raise InputError(f"{name} {number}: expected a JSON object{columns}.")
    return Row(number, value)
