"""doccano's JSONL export, as its zip with a file for each annotator, or as one of those files."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast
from zipfile import BadZipFile, ZipFile
from zipfile import Path as ZipPath

from pydantic import AliasChoices, BaseModel, Field
from spacy.util import registry

from ...errors import InputError
from ...gold import Review
from ..annotation.adjudication import annotated_reviews
from ..annotation.exports import Annotation, LabelledSpan, Relation, export_records
from ..annotation.scheme import NO_ASPECTS
from ..report import CorpusFile


class _Entity(BaseModel):
    id: int | None = None
    label: str
    start_offset: int
    end_offset: int


class _Relation(BaseModel):
    from_id: int
    to_id: int
    type: str = ""


class _Example(BaseModel):
    """Which keys hold the labels depends on the kind of project."""

    text: str = Field(validation_alias=AliasChoices("text", "data"))
    label: list[tuple[int, int, str] | str] = Field(
        [], validation_alias=AliasChoices("label", "labels")
    )
    entities: list[tuple[int, int, str] | _Entity] = []
    relations: list[_Relation] = []
    cats: list[str] = []


@registry.misc("xlmrsa.DoccanoReader.v1")
def read_doccano(file: CorpusFile) -> Iterator[Review]:
    """An example that nobody has opened looks like one with no aspects, so both are left out."""
    zipped = file.path.suffix.lower() == ".zip"
    annotations = list(_zipped(file) if zipped else _annotations(file))
    labelled = [own for own in annotations if own.spans or own.labels]
    seen = {own.text for own in labelled}
    for own in annotations:
        if own.text not in seen:
            seen.add(own.text)
            own.note(f"text with no label left out: label it {NO_ASPECTS!r} if it has no aspect")
    yield from annotated_reviews(file, labelled, usual="UTF-16 code units")


def _zipped(file: CorpusFile) -> Iterator[Annotation]:
    try:
        with ZipFile(file.path) as archive:
            members = [own for own in ZipPath(archive).iterdir() if own.suffix == ".jsonl"]
            if not members:
                raise InputError(f"{file.path} has no .jsonl file of doccano's. Unpack it.")
            for member in members:
                yield from _annotations(replace(file, path=cast(Path, member)))
    except (BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{file.path} is damaged, encrypted or not a zip file.") from error


def _annotations(file: CorpusFile) -> Iterator[Annotation]:
    for row, example in export_records(file, _Example, expected="an example of doccano"):
        spans, by_id = [], {}
        for own in *example.label, *example.entities:
            if isinstance(own, _Entity):
                spans.append(LabelledSpan(own.start_offset, own.end_offset, (own.label,)))
                by_id[own.id] = spans[-1]
            elif isinstance(own, tuple):
                spans.append(LabelledSpan(own[0], own[1], (own[2],)))
        relations = []
        for relation in example.relations:
            ends = relation.from_id, relation.to_id
            if not by_id.keys() >= set(ends):
                raise file.error(row.line, f"a relation joins {ends}, which are not both entities.")
            relations.append(Relation(by_id[ends[0]], by_id[ends[1]], (relation.type,)))
        labels = [*example.cats, *(own for own in example.label if isinstance(own, str))]
        yield Annotation(
            file, row.line, example.text, spans, relations, labels, annotator=file.path.name
        )
