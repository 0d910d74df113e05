"""`xlmrsa report`."""

from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.inputs import with_results
from ..analysis.results import analyze_texts
from ..analysis.topics import group_aspects
from ..errors import InputError
from ..io.atomic import whole_file
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE, has_topic_head
from ..ratings import FIVE_STARS
from ..report.columns import Column, read_months, read_ratings
from ..report.dates import Order
from ..report.tally import LANGUAGE, Tally
from ._categories import CategoriesOption, TermsOption, own_categories
from ._earlier import page_titled
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output
from ._progress import with_progress
from ._rated import RatingColumn, Scale
from ._resuming import resuming
from ._reviews import (
    open_reviews,
    reads_tables,
    rereadable,
)


@reads_tables
def report(
    files: Annotated[
        list[Path], typer.Argument(help="Reviews, or the output of `xlmrsa analyze`.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path(
        "report.html"
    ),
    date_column: Annotated[
        str | None, typer.Option(help="Date column, for monthly trends.")
    ] = None,
    date_order: Annotated[
        Order | None, typer.Option(help="How to read a date such as 03/04/2026.")
    ] = None,
    group_by: Annotated[
        list[str] | None, typer.Option(help="Column to compare groups by, or language. Repeatable.")
    ] = None,
    rating_column: RatingColumn = None,
    scale: Scale = FIVE_STARS,
    title: Annotated[
        str | None, typer.Option(help="The report's title.", show_default="the file's name")
    ] = None,
    topics: Annotated[
        bool, typer.Option(help="Group terms by meaning, if the pipeline has a topic head.")
    ] = True,
    categories: CategoriesOption = None,
    terms: TermsOption = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Write an HTML report of praise and complaints, by month and by group."""
    from ..report.page import render_page

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output is {output}; a report is a page, so end its name with .html.")
    own = own_categories(pipeline, categories, terms)
    tally = Tally(group_by=group_by or (), scale=scale)
    with rereadable(files, output=output) as sources:
        check_output(output, page_titled("What the reviews say"), force=force)
        reviews = open_reviews(sources, reading)
        if not reviews.count:
            raise InputError(f"There is no review in {', '.join(map(str, sources))}.")
        reviews.check_column("--date-column", date_column)
        reviews.check_column("--rating-column", rating_column)
        for column in tally.groups:
            if column.casefold() != LANGUAGE:
                reviews.check_column("--group-by", column)
        absent: Column = Column([None] * reviews.count, None)
        months = read_months(reviews, date_column, order=date_order) if date_column else absent
        ratings = read_ratings(reviews, rating_column, scale=scale) if rating_column else absent
        with (
            resuming(output, pipeline, own, gpu_id=gpu_id) as resumable,
            whole_file(output) as file,
        ):
            nlp = cache(partial(load_on_device, pipeline, gpu_id, own))
            analyzed = (
                ((entry, entry.result) for entry in reviews if entry.result)
                if reviews.analyzed and not own
                else with_results(
                    reviews, resumable(partial(analyze_texts, nlp(), culture_shift=False))
                )
            )
            rows = zip(
                with_progress(analyzed, reviews.count), months.values, ratings.values, strict=True
            )
            for (entry, result), month, rating in rows:
                tally.add(entry, result, month=month, rating=rating)
            if not tally.all.reviews.count:
                raise InputError("No review has any words. Name their column with --text-column.")
            notes = [column.note for column in (months, ratings) if column.note]
            if tally.wordless:
                counted = " Their ratings still count." if rating_column else ""
                notes.append(
                    f"Rows left out because they have no words: {tally.wordless:,}.{counted}"
                )
            if len(tally.quotes) < tally.all.reviews.count:
                notes.append(
                    f"The figures count every review. Lists, search and downloads have a random "
                    f"sample of {len(tally.quotes):,}."
                )
            # The page is for passing on, and a path may name its owner.
            for path in reviews.files:
                notes = [note.replace(str(path), path.name) for note in notes]
            title = title or ", ".join(path.name for path in reviews.files)
            sentences = tally.terms.sentences() if topics and has_topic_head(pipeline) else {}
            found = group_aspects(sentences, nlp()) if sentences else []
            file.write(render_page(tally, title=title, notes=notes, topics=found).encode())
    wrote = f"Wrote a report on {tally.all.reviews.count:,} reviews to {output}"
    typer.echo("\n".join([*notes, wrote]), err=True)
