"""Label Studio's JSON export: https://labelstud.io/guide/task_format."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, BaseModel, Field
from spacy.util import registry

from ...gold import Review
from ...io.rows import cell_text, find_cell, listed
from ...text.tokenizer import encodable
from ..annotation.adjudication import annotated_reviews
from ..annotation.exports import Annotation, LabelledSpan, Relation, export_records
from ..report import CorpusFile

_EXPECTED = "a task of Label Studio, exported as JSON (not as JSON-MIN or CSV)"


class _Value(BaseModel):
    start: int | None = None
    end: int | None = None
    text: str | list[str] | None = None
    labels: list[str] = []
    choices: list[str] = []
    taxonomy: list[list[str]] = []

    @property
    def names(self) -> tuple[str, ...]:
        return *self.labels, *self.choices, *(" ".join(path) for path in self.taxonomy)


class _Result(BaseModel):
    """The results of one region share its `id`. A relation has no `value`."""

    type: str = ""
    id: str | int | None = None
    to_name: str = ""
    value: _Value = _Value()
    from_id: str | int | None = None
    to_id: str | int | None = None
    labels: list[str] | None = None


class _Verdict(BaseModel):
    id: int = 0
    accepted: bool


class _Annotation(BaseModel):
    result: list[_Result]
    completed_by: Any = None
    updated_at: str | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    reviews: list[_Verdict] | None = None

    @property
    def rejected(self) -> bool:
        return bool(self.reviews) and not max(self.reviews or (), key=lambda own: own.id).accepted


class _Task(BaseModel):
    data: dict[str, Any]
    # They were `completions` before Label Studio 1.0.
    annotations: list[_Annotation] = Field(
        [], validation_alias=AliasChoices("annotations", "completions")
    )


@registry.misc("xlmrsa.LabelStudioReader.v1")
def read_label_studio(file: CorpusFile) -> Iterator[Review]:
    """What people submitted. Predictions and drafts are not labels."""
    dated = []
    for row, task in export_records(file, _Task, expected=_EXPECTED):
        kept = [own for own in task.annotations if not (own.was_cancelled or own.rejected)]
        if not kept:
            state = "skipped or rejected" if task.annotations else "not submitted"
            file.note(row.line, f"task {state}: left out")
        for number, own in enumerate(kept):
            dated.append((own.updated_at or "", _annotation(file, row.line, task, own, number)))
    dated.sort(key=lambda pair: pair[0])
    yield from annotated_reviews(file, (own for _, own in dated), usual="code points")


def _annotation(
    file: CorpusFile, line: int, task: _Task, given: _Annotation, number: int
) -> Annotation:
    spans: dict[object, LabelledSpan] = {}
    labels: list[str] = []
    for position, result in enumerate(given.result):
        value = result.value
        if value.start is None or value.end is None:
            labels += value.names
            continue
        key = result.id or (position,)
        known = spans.get(key, LabelledSpan(value.start, value.end))
        # It writes a line break in the quoted words as a backslash and an n.
        quoted = value.text if isinstance(value.text, str) and "\\n" not in value.text else None
        spans[key] = known._replace(
            labels=known.labels + value.names, quoted=known.quoted or quoted
        )
    relations = [
        Relation(spans[own.from_id], spans[own.to_id], tuple(own.labels or ()))
        for own in given.result
        if own.type == "relation" and own.from_id in spans and own.to_id in spans
    ]
    return Annotation(
        file,
        line,
        _text(file, line, task.data, [result.to_name for result in given.result]),
        [*spans.values()],
        relations,
        labels,
        annotator=number if given.completed_by is None else str(given.completed_by),
        group=encodable(cell_text(task.data.get("group"))) or None,
        ground_truth=given.ground_truth,
    )


def _text(file: CorpusFile, line: int, data: dict[str, Any], tags: list[str]) -> str:
    """Only the labelling config says which field was shown, and the export does not have it."""
    strings = [name for name, value in data.items() if isinstance(value, str)]
    names = file.reading.text_columns or ["text", *tags, *(strings if len(strings) == 1 else ())]
    for name in names:
        if isinstance(text := find_cell(data, name), str):
            return text
    raise file.error(
        line, f"cannot tell the text among {listed([*data])}. Name it with --text-column."
    )
