"""The options of the commands that read a table of rated reviews."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.inputs import entry_culture
from ..analysis.schema import Entry
from ..errors import InputError
from ..gold import Review
from ..io.review_table import Reading
from ..ratings import SentimentMap, polarity_sentiment
from ..report.columns import read_polarities
from ._reviews import open_reviews, rereadable

RatedTable = Annotated[Path, typer.Argument(help="Reviews, or the output of `xlmrsa analyze`.")]
RatingColumn = Annotated[str | None, typer.Option(help="Column with the reviewer's rating.")]
ContextColumn = Annotated[
    str | None,
    typer.Option(help="Column with the group, such as a country.", show_default="the language"),
]
Scale = Annotated[tuple[float, float], typer.Option(help="The worst and best possible ratings.")]
DeadBand = Annotated[
    float | None,
    typer.Option(
        help="Largest gap between rating and text, in points, that counts as aligned.",
        show_default="an eighth of the scale",
    ),
]


def read_rated(
    table: Path, reading: Reading, rating: str | None, context: str | None, scale: Sequence[float]
) -> list[Review]:
    return [review for _, review in rated_entries([table], reading, rating, context, scale)]


def rated_entries(
    files: Sequence[Path],
    reading: Reading,
    rating: str | None,
    context: str | None,
    scale: Sequence[float],
) -> list[tuple[Entry, Review]]:
    """Every row that has a text. What is left out is counted on standard error."""
    names = ", ".join(map(str, files))
    with rereadable(files, output=None) as sources:
        reviews = open_reviews(sources, reading)
        reviews.check_column("--rating-column", rating)
        reviews.check_column("--context-column", context)
        entries = [entry for entry in reviews if entry.text.strip()]
        if not entries:
            raise InputError(f"{names} has no review with any words.")
        ratings = read_polarities(entries, rating, scale=scale) if rating else None
    if wordless := reviews.count - len(entries):
        typer.echo(f"Rows left out because they have no words: {wordless:,}.", err=True)
    if ratings and ratings.note:
        typer.echo(ratings.note, err=True)
    polarities = ratings.values if ratings else [None] * len(entries)
    rated = []
    for entry, polarity in zip(entries, polarities, strict=True):
        review = Review(entry.text, rating=polarity, culture=entry_culture(entry, context))
        review.overall = None if polarity is None else polarity_sentiment(polarity)
        rated.append((entry, review))
    if context and not any(review.culture for _, review in rated):
        raise InputError(f"{names}: the column {context!r} is empty in every row.")
    return rated


def dead_band_of(points: float | None, scale: tuple[float, float]) -> float:
    """The dead band on the polarity scale."""
    from ..culture.gaps import DEAD_BAND

    unit = SentimentMap(scale=scale).points
    if points is not None and not 0 <= points <= unit:
        raise InputError(f"--dead-band is {points:g}; give from 0 to {unit:g}, half of the scale.")
    return DEAD_BAND if points is None else points / unit
