"""What Prodigy's `db-out` writes: https://prodi.gy/docs/api-interfaces."""

from collections.abc import Iterator
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field
from spacy.util import registry

from ...gold import Review
from ..annotation.adjudication import annotated_reviews
from ..annotation.exports import Annotation, LabelledSpan, Relation, export_records
from ..report import CorpusFile

# These ask whether one suggestion is right, where the others have every span marked.
_BINARY_VIEWS = ("ner", "spans", "classification")


class _Span(BaseModel):
    start: int
    end: int
    label: str | None = None

    @property
    def labelled(self) -> LabelledSpan:
        return LabelledSpan(self.start, self.end, (self.label,) if self.label else ())


class _Relation(BaseModel):
    head_span: _Span
    child_span: _Span
    label: str = ""


class _Option(BaseModel):
    id: str | int
    text: str | None = None


class _Task(BaseModel):
    text: str
    answer: Literal["accept", "reject", "ignore"]
    spans: list[_Span] | None = None
    relations: list[_Relation] = []
    label: str | None = None
    options: list[_Option] = []
    accept: list[str | int] = []
    view: str | None = Field(None, validation_alias="_view_id")
    binary: bool = Field(False, validation_alias="_is_binary")
    timestamp: float = Field(0, validation_alias="_timestamp")
    annotator: str | None = Field(
        None, validation_alias=AliasChoices("_annotator_id", "_session_id")
    )


@registry.misc("xlmrsa.ProdigyReader.v1")
def read_prodigy(file: CorpusFile) -> Iterator[Review]:
    """The accepted tasks."""
    annotations = []
    records = export_records(file, _Task, expected="an annotated task of Prodigy")
    for row, task in sorted(records, key=lambda record: record[1].timestamp):
        if task.answer == "accept":
            annotations.append(_annotation(file, row.line, task))
        else:
            file.note(row.line, f"task with the answer {task.answer!r} left out")
    yield from annotated_reviews(file, annotations, usual="code points")


def _annotation(file: CorpusFile, line: int, task: _Task) -> Annotation:
    options = {option.id: option.text for option in task.options}
    labels = [own if isinstance(own, str) else options.get(own) or str(own) for own in task.accept]
    labels += [task.label] if task.label else []
    asks_of_text = task.spans is None and bool(task.options or task.label)
    return Annotation(
        file,
        line,
        task.text,
        [span.labelled for span in task.spans or ()],
        [Relation(r.head_span.labelled, r.child_span.labelled, (r.label,)) for r in task.relations],
        labels,
        annotator=task.annotator,
        partial=task.binary or task.view in _BINARY_VIEWS or asks_of_text,
    )
