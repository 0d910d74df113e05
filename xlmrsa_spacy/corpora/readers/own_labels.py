"""A user's own labels, as JSON Lines or as a table. docs/corpora.md describes both."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.util import registry

from ...errors import InputError
from ...gold import Kind, Review
from ...io.rows import Row, column_key
from ...io.spreadsheets import unguard_formula
from ...io.versions import VERSION_COLUMN
from ...text.tokenizer import encodable
from ..alignment import Label, Mention, align
from ..report import CorpusFile

_TEXT_FIELDS = ("overall", "language", "group")
_TERM_FIELDS = ("term", "start_char", "end_char")
_OPINION_FIELDS = ("opinion", "opinion_start_char", "opinion_end_char")
_ASPECT_FIELDS = (*_TERM_FIELDS, *_OPINION_FIELDS, "category", "topic", "sentiment", "occurrence")
# What kind of business a text is about: a note for the people who keep the labels.
_IGNORED_FIELDS = ("trade",)


@dataclass
class _Text:
    """What the rows of one text say about it."""

    labels: list[Label] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


@registry.misc("xlmrsa.LabelsReader.v1")
def read_own_labels(file: CorpusFile) -> Iterator[Review]:
    """One review for each distinct text. A row is one aspect, or lists several under `aspects`."""
    table = file.table()
    rows = table.rows_with_text()
    yield from labelled_reviews(file, map(_unguarded, rows) if table.format == "csv" else rows)


def labelled_reviews(file: CorpusFile, rows: Iterable[Row]) -> Iterator[Review]:
    """The reviews of rows that have the fields of own labels."""
    texts: dict[str, _Text] = {}
    columns: set[str] = set()
    for row in rows:
        columns.update(*_aspects(file, row))
        content = _string(file, row.line, row.cells, "text")
        raw = str(row.cells["text"])
        labels = row_labels(file, row, indent=len(raw) - len(raw.lstrip()))
        if content:
            text = texts.setdefault(content, _Text())
            text.labels += labels
            _merge_fields(file, row, text.fields)
        elif labels:
            raise file.error(
                row.line, "an aspect has no text. Repeat the text in each of its rows."
            )
        else:
            file.note(row.line, "empty text left out")
    if texts and columns.isdisjoint(
        {"aspects", "overall", *_ASPECT_FIELDS} - {"topic", "occurrence"}
    ):
        raise InputError(
            f"{file.path} has no labels: expected term, category and sentiment, or overall, "
            f"but found {', '.join(sorted(columns))}."
        )
    for name in sorted(
        columns - {"text", "aspects", *_TEXT_FIELDS, *_ASPECT_FIELDS, *_IGNORED_FIELDS}
    ):
        file.report.note(f"column {name!r} not used", str(file.path))
    complete = _complete([label for text in texts.values() for label in text.labels])
    for content, text in texts.items():
        yield replace(
            align(file, content, text.labels, complete=complete),
            overall=text.fields.get("overall"),
            language=text.fields.get("language", file.language),
            group=text.fields.get("group"),
        )


def row_labels(file: CorpusFile, row: Row, *, indent: int) -> list[Label]:
    """The aspects of a row, with `indent` taken off their offsets."""
    labels = (_label(file, row.line, cells, indent) for cells in _aspects(file, row))
    return [label for label in labels if label]


def _unguarded(row: Row) -> Row:
    """Without the apostrophes that guard cells against a spreadsheet, unless offsets count them.

    Those of `xlmrsa analyze` never do.
    """
    has_offsets = any(names[1] in row.cells for names in (_TERM_FIELDS, _OPINION_FIELDS))
    if has_offsets and VERSION_COLUMN not in row.cells:
        return row
    cells = {name: cell and unguard_formula(cell) for name, cell in row.cells.items()}
    return replace(row, cells=cells)


def _complete(labels: list[Label]) -> list[Kind]:
    """A file without a single term labels categories or whole reviews, not terms."""
    kinds: list[Kind] = ["terms", "implicit"] if any(label.term for label in labels) else []
    return [*kinds, "opinions"] if any(label.opinion for label in labels) else kinds


def _aspects(file: CorpusFile, row: Row) -> list[dict[str, Any]]:
    listed = row.cells.get("aspects") or []
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise file.error(
            row.line, "'aspects' must be a list of objects. In a table, give each aspect a row."
        )
    return [row.cells, *({column_key(k): v for k, v in item.items()} for item in listed)]


def _label(file: CorpusFile, line: int, cells: dict[str, Any], indent: int) -> Label | None:
    term = _words(file, line, cells, _TERM_FIELDS, indent)
    opinion = _words(file, line, cells, _OPINION_FIELDS, indent)
    category = _string(file, line, cells, "category")
    sentiment = _string(file, line, cells, "sentiment")
    if not (term or opinion or category or sentiment):
        return None
    if not sentiment:
        file.note(line, "aspect kept without a sentiment")
    topic = _string(file, line, cells, "topic")
    if term and (occurrence := _string(file, line, cells, "occurrence")):
        if not (number := _whole_number(occurrence)):
            raise file.error(line, f"occurrence must be 1, 2, 3 or so on, not {occurrence[:20]!r}.")
        term = replace(term, occurrence=number)
    return Label(line, term, category, file.sentiment(line, sentiment), opinion, topic)


def _words(
    file: CorpusFile, line: int, cells: dict[str, Any], names: tuple[str, ...], indent: int
) -> Mention | None:
    """Offsets lose the `indent` that is stripped from the text."""
    quoted, start, end = (_string(file, line, cells, name) for name in names)
    if start is None and end is None:
        return Mention(quoted) if quoted and quoted != "NULL" else None
    first, last = _whole_number(start), _whole_number(end)
    if first is None or last is None:
        raise file.error(
            line, f"{names[1]} and {names[2]} must be whole numbers, not {start!r} and {end!r}."
        )
    return Mention(quoted, (max(first - indent, 0), max(last - indent, 0)))


def _whole_number(cell: str | None) -> int | None:
    # A column with blanks comes out of pandas as 4.0.
    found = re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", cell or "")
    return int(found[1]) if found else None


def _merge_fields(file: CorpusFile, row: Row, fields: dict[str, str]) -> None:
    for name in _TEXT_FIELDS:
        value = _string(file, row.line, row.cells, name)
        if name == "overall":
            value = file.sentiment(row.line, value)
        elif name == "language" and value:
            value = re.split("[-_]", value.lower())[0]
        if value and fields.setdefault(name, value) != value:
            raise file.error(
                row.line, f"{name} is {value!r}, but {fields[name]!r} for the same text above."
            )


def _string(file: CorpusFile, line: int, cells: dict[str, Any], name: str) -> str | None:
    value = cells.get(name)
    if isinstance(value, list | dict | bool):
        raise file.error(line, f"{name!r} must be text or a number, not {str(value)[:40]}.")
    return None if value is None else encodable(str(value)).strip() or None
