"""One person's labels for one text, and the JSON records that they are read from."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from ...io.reading import Table
from ...io.rows import Header, Row
from ...io.vocabulary import names_review
from ..report import CorpusFile


class LabelledSpan(NamedTuple):
    """Offsets are in the tool's own unit. `quoted` is the words, if the export repeats them."""

    start: int
    end: int
    labels: tuple[str, ...] = ()
    quoted: str | None = None


class Relation(NamedTuple):
    """An arrow between two spans, in either direction."""

    first: LabelledSpan
    second: LabelledSpan
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Annotation:
    """labels: Those of the whole text.

    partial: It answers one question about the text, and says nothing of other aspects.
    ground_truth: It overrules the other annotators.
    """

    file: CorpusFile
    line: int
    text: str
    spans: Sequence[LabelledSpan] = ()
    relations: Sequence[Relation] = ()
    labels: Sequence[str] = ()
    annotator: Hashable = None
    group: str | None = None
    partial: bool = False
    ground_truth: bool = False

    def note(self, reason: str) -> None:
        self.file.note(self.line, reason)


def export_table(file: CorpusFile) -> Table:
    return Table(file.path, header=Header(likely=names_review), saved=file.reading.saved)


def export_records[Record: BaseModel](
    file: CorpusFile, model: type[Record], *, expected: str
) -> Iterator[tuple[Row, Record]]:
    """Each JSON object of the file, as it is and as a `model`. `expected` names the format."""
    table = export_table(file)
    for row in table:
        try:
            yield row, model.model_validate(row.cells)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"]))
            raise file.error(
                row.line, f"expected {expected}, but {key[:80]!r} is wrong: {fault['msg']}."
            ) from error
