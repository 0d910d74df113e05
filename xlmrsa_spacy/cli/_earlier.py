"""Tell a command's earlier output from any other file, by its content.

The content goes wherever the file is copied, and is there in what any release wrote. Each test
may raise on a file of another kind.
"""

import csv
import json
import re
from collections.abc import Callable
from pathlib import Path

from ..analysis.saved import CELLS_KEY
from ..analysis.writers import SHEET_NAME
from ..corpora.docbin import SUFFIX, read_docs
from ..gold import get_gold
from ..io.versions import VERSION_COLUMN

Recognizer = Callable[[Path], bool]

_PAGE_HEAD = 1024


def is_results(path: Path) -> bool:
    """A table to which someone has added a last column, or a sheet, is theirs."""
    suffix = path.suffix.lower()
    if suffix == SUFFIX:
        return all(CELLS_KEY in doc.user_data for doc in read_docs(path, command="analyze"))
    return _columns(path, suffix)[-1] == VERSION_COLUMN


def _columns(path: Path, suffix: str) -> list[object]:
    if suffix == ".parquet":
        import pyarrow.parquet as pq

        return [*pq.read_schema(path).names]
    if suffix == ".xlsx":
        from openpyxl import load_workbook

        with path.open("rb") as packed:
            workbook = load_workbook(packed, read_only=True)
            [name] = workbook.sheetnames
            return [*next(workbook[name].values)] if name == SHEET_NAME else [None]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*(next(csv.reader(file)) if suffix == ".csv" else json.loads(file.readline()))]


def is_corpus(path: Path) -> bool:
    return all(map(get_gold, read_docs(path, command="convert")))


def pipeline_with(factory: str) -> Recognizer:
    """A saved pipeline with a component whose factory's name starts so."""

    def recognize(folder: Path) -> bool:
        config = (folder / "config.cfg").read_text(encoding="utf-8")
        return (folder / "meta.json").is_file() and f'factory = "{factory}' in config

    return recognize


def page_titled(title: str) -> Recognizer:
    """One of our pages, whose head forbids all loading just before its title."""
    head = re.compile(f"content=\"default-src 'none'.*\\s*<title>{re.escape(title)}".encode())

    def recognize(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(head.search(file.read(_PAGE_HEAD)))

    return recognize


def json_with(*keys: str) -> Recognizer:
    """A JSON object that has these keys."""
    return lambda path: json.loads(path.read_bytes()).keys() >= set(keys)


def json_rows_with(*keys: str) -> Recognizer:
    """A JSON object whose values all have these keys."""
    return lambda path: all(r.keys() >= set(keys) for r in json.loads(path.read_bytes()).values())


def is_counts(path: Path) -> bool:
    """What `convert --report` writes: for each reason, a count for each place."""
    reasons = json.loads(path.read_bytes()).values()
    return all(type(count) is int for places in reasons for count in places.values())
