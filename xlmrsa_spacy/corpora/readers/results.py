"""The JSON Lines that `xlmrsa analyze` writes, corrected by hand or not, as labels."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field
from spacy.util import registry

from ...editing import edit_review
from ...gold import Review
from ...io.parts import HEADINGS, PARTS_COLUMN, parse_parts
from ...io.rows import Row
from ...io.versions import RESULTS_FORMAT, VERSION_COLUMN
from ...records import SENTIMENTS
from ..annotation.exports import export_records
from ..report import CorpusFile
from .own_labels import labelled_reviews

_NOT_LABELS = ("confidence", "score", "sent_start_char", "sent_end_char")


class _Overall(BaseModel):
    sentiment: str


class _Result(BaseModel):
    """The other keys are the user's own columns, even one that is called `category`."""

    text: str
    aspect_sentiment: list[dict[str, Any]]
    overall_sentiment: _Overall | None = None
    detected_language: str | None = None
    parts: str | None = Field(None, validation_alias=PARTS_COLUMN)
    version: int = Field(RESULTS_FORMAT, le=RESULTS_FORMAT, validation_alias=VERSION_COLUMN)


@registry.misc("xlmrsa.ResultsReader.v1")
def read_results(file: CorpusFile) -> Iterator[Review]:
    """Of a review that recurs, the first copy counts. A liked or disliked cell gets its heading."""
    rows: dict[str, Row] = {}
    parts: dict[str, str] = {}
    expected = "a result of `xlmrsa analyze`, from this release or an earlier one"
    for row, result in export_records(file, _Result, expected=expected):
        overall = result.overall_sentiment and result.overall_sentiment.sentiment
        cells = {
            "text": result.text,
            "aspects": [*map(_label_fields, result.aspect_sentiment)],
            # A classifier may have labels of its own.
            "overall": overall if overall in SENTIMENTS else None,
            "language": file.language or result.detected_language,
        }
        if not (result.text.strip() or result.aspect_sentiment):
            file.note(row.line, "empty text left out")
        elif rows.setdefault(result.text.strip(), Row(row.line, cells)).line != row.line:
            file.note(row.line, "repeated review left out")
        else:
            parts[result.text.strip()] = result.parts or ""
    file.report.note("results taken as labels: model-labelled unless corrected", str(file.path))
    for review in labelled_reviews(file, rows.values()):
        yield _with_headings(review, parts.get(review.text, ""))


def _with_headings(review: Review, parts: str) -> Review:
    starts = {part.start: HEADINGS[part.polarity] for part in parse_parts(parts) if part.polarity}
    edits = [(start, start, starts[start]) for start in sorted(starts) if start < len(review.text)]
    return edit_review(review, edits) if edits else review


def _label_fields(aspect: dict[str, Any]) -> dict[str, Any]:
    """Someone who clears a term means an implicit aspect, whatever offsets are left beside it."""
    cleared = {
        f"{prefix}{end}_char": None
        for words, prefix in (("term", ""), ("opinion", "opinion_"))
        if words in aspect and not aspect[words]
        for end in ("start", "end")
    }
    return {key: value for key, value in aspect.items() if key not in _NOT_LABELS} | cleared
