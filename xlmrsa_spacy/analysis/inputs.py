"""The reviews of some files, checked and counted before any is analysed."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from ..corpora.docbin import SUFFIX
from ..errors import InputError
from ..io.atomic import file_version
from ..io.parts import PARTS_COLUMN, format_parts
from ..io.reading import Saved
from ..io.review_table import Reading, ReviewTable, join_columns
from ..io.rows import MAX_CELL, Place, cell_text, column_key, find_cell, flat_cells, listed
from ..io.versions import VERSION_COLUMN
from ..text.tokenizer import encodable
from .results import Analyzer, Request
from .saved import docbin_entries, saved_entries
from .schema import Analyzed, Entry, LongInteger

FILE_COLUMN = "file"


class Reviews:
    """Reviews from files, or given as strings. Iterating reads the files again.

    Construction reads them once, so a fault in the last row stops the work before it starts.
    The options are those of `Reading`.

    count: How many reviews there are.
    columns: The user's columns in order, each with one value of every type that it holds.
    analyzed: Whether all are results that `xlmrsa analyze` saved.
    choices: For each file, the layout and the columns that were chosen, in words.
    """

    def __init__(
        self,
        sources: Sequence[Path | str],
        *,
        text_columns: Sequence[str] = (),
        liked_columns: Sequence[str] = (),
        disliked_columns: Sequence[str] = (),
        saved: Saved = Saved(),  # noqa: B008
        longest_cell: int = MAX_CELL,
    ) -> None:
        self.sources = sources
        self.reading = Reading(
            text_columns=text_columns,
            liked_columns=liked_columns,
            disliked_columns=disliked_columns,
            saved=saved,
        )
        self._versions = {path: file_version(path) for path in self.files}
        self._tables = {
            path: ReviewTable(path, self.reading)
            for path in self.files
            if path.suffix.lower() != SUFFIX
        }
        self.count = 0
        self.columns: dict[str, dict[type, Any]] = defaultdict(dict)
        self.analyzed = True
        for entry in self:
            self.count += 1
            self.analyzed &= entry.result is not None
            for name, cell in ("the review", entry.text), *entry.cells.items():
                if isinstance(cell, str) and len(cell) > longest_cell:
                    raise InputError(
                        f"{entry.place}: {listed([name])} has {len(cell):,} characters, past "
                        f"the limit of {longest_cell:,} for a cell of the output."
                    )
            for name, cell in entry.cells.items():
                self.columns[name][_kind(cell)] = cell

    @property
    def files(self) -> list[Path]:
        return [source for source in self.sources if isinstance(source, Path)]

    @property
    def choices(self) -> list[str]:
        return [
            f"{path}: saved results" if _holds_results(table) else table.describe()
            for path, table in self._tables.items()
        ]

    def has_column(self, name: str) -> bool:
        key = column_key(name)
        nested = (flat_cells(entry.cells) for entry in (self if "." in key else ()))
        return any(key in map(column_key, names) for names in chain([self.columns], nested))

    def check_column(self, option: str, name: str | None) -> None:
        if name is not None and self.count and not self.has_column(name):
            raise InputError(
                f"{option} is {name!r}, but the columns are {listed([*self.columns]) or 'none'}."
            )

    def __iter__(self) -> Iterator[Entry]:
        several = len(self.files) > 1
        spellings: dict[str, str] = {}
        for number, source in enumerate(self.sources, start=1):
            if isinstance(source, str):
                yield Entry(Place("review", number), {}, encodable(source))
            elif several:
                yield from (_among_others(e, source, spellings) for e in self._entries(source))
            else:
                yield from self._entries(source)

    def _entries(self, path: Path) -> Iterator[Entry]:
        if (before := file_version(path)) != self._versions[path]:
            raise _changed(path)
        table = self._tables.get(path)
        if table is None:
            yield from self._with_named_columns(docbin_entries(path))
        elif _holds_results(table):
            nested = "aspect_sentiment" in table.sample[0].cells
            yield from self._with_named_columns(saved_entries(table, nested=nested))
        else:
            # Where the review column is called `text` already, the output's `text` is that column.
            is_text = [column_key(name) for name in table.columns] == ["text"]
            has_sides = any(table.columns.values())
            for row, text, parts in table.reviews():
                own = {k: v for k, v in row.cells.items() if k != "text"} if is_text else row.cells
                if has_sides:
                    own = own | {PARTS_COLUMN: format_parts(parts)}
                yield Entry(table.place(row), own, encodable(text), parts=parts)
        # If another file has taken the name, the open one was still read whole.
        after = file_version(path)
        if after and before and after != before and after.inode == before.inode:
            raise _changed(path)

    def _with_named_columns(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Saved results have their text, so the options can only name what it was made of.

        A result is dropped if the columns are given other polarities than it had.
        """
        if [column_key(name) for name in self.reading.named] in ([], ["text"]):
            yield from entries
            return
        columns = self.reading.named_columns()
        for saved in entries:
            text, parts = join_columns(saved.place, {"text": saved.text, **saved.cells}, columns)
            text = encodable(text)
            if text and text.split() != saved.text.split():
                raise InputError(
                    f"{saved.place}: these are saved results for another text than --text-column "
                    f"{listed([*columns])}. Leave the option out, or give the original file."
                )
            if parts and parts != saved.parts:
                cells = saved.cells | {PARTS_COLUMN: format_parts(parts)}
                saved = replace(saved, cells=cells, text=text, parts=parts, result=None)
            yield saved


class EntryQueue(Protocol):
    """Where rows wait for their results: first in, first out."""

    def append(self, entry: Entry, /) -> None: ...

    def popleft(self) -> Entry: ...


def with_results(
    reviews: Iterable[Entry],
    analyzer: Analyzer,
    *,
    context_column: str | None = None,
    queue: EntryQueue | None = None,
) -> Iterator[Analyzed]:
    """Each review with its result. A row waits in `queue` while the analyzer has its request."""
    waiting: EntryQueue = deque() if queue is None else queue

    def request(entry: Entry) -> Request:
        waiting.append(entry)
        return Request(entry.text, entry_culture(entry, context_column), entry.parts)

    return ((waiting.popleft(), result) for result in analyzer(map(request, reviews)))


def entry_culture(entry: Entry, column: str | None) -> str | None:
    given = find_cell(entry.cells, column) if column else entry.culture
    return encodable(cell_text(given)).strip() or None


def _holds_results(table: ReviewTable) -> bool:
    return bool(table.sample) and VERSION_COLUMN in table.sample[0].cells


def _changed(path: Path) -> InputError:
    return InputError(f"{path} changed while it was being read. Run the command again.")


def _among_others(entry: Entry, path: Path, spellings: dict[str, str]) -> Entry:
    """With the name of its file, and with its columns spelt as the first file spelt them."""
    cells = {spellings.setdefault(column_key(k), k): v for k, v in entry.cells.items()}
    if len(cells) < len(entry.cells):
        cells = entry.cells
    named = FILE_COLUMN in map(column_key, cells)
    return replace(entry, cells=cells if named else {FILE_COLUMN: str(path), **cells})


def _kind(cell: Any) -> type:
    """A cell's type. An integer that 64 bits cannot hold is of no use as one."""
    if not isinstance(cell, int) or abs(cell) <= 2**53:
        return type(cell)
    return LongInteger if abs(cell) < 2**63 else object
