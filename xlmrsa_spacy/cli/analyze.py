"""`xlmrsa analyze`."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..analysis.inputs import with_results
from ..analysis.ray import StoredQueue, analyze_on_ray, ray_session
from ..analysis.results import Analyzer, analyze_texts
from ..analysis.writers import Writer, find_writer, write_json_lines
from ..errors import InputError
from ..io.atomic import whole_file
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ._categories import CategoriesOption, TermsOption, own_categories
from ._earlier import is_results
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output
from ._progress import with_progress
from ._resuming import resuming
from ._reviews import (
    STANDARD_INPUT,
    file_or_review,
    open_reviews,
    reads_tables,
    rereadable,
)
from ._terminal import show_results

_RAY_ADDRESS = re.compile(r"auto|\S+:\d+")


@reads_tables
def analyze(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(help="Review files, or review texts in quotes. Default: standard input."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="Output file: .jsonl, .csv, .xlsx, .parquet or .spacy."
        ),
    ] = None,
    context_column: Annotated[
        str | None, typer.Option(help="Column with the cultural context, such as a country.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A review text, even if it looks like a file name.")
    ] = None,
    ray: Annotated[
        bool,
        typer.Option(
            "--ray",
            help="Start a local Ray cluster, or add HOST:PORT or auto to join a running one.",
        ),
    ] = False,
    categories: CategoriesOption = None,
    terms: TermsOption = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Extract aspects and their sentiment. Prints a table, or JSON Lines when piped."""
    arguments = list(inputs or ())
    # Typer has no option whose value may be left out, so the address arrives among the inputs.
    address = next(filter(_RAY_ADDRESS.fullmatch, arguments), None) if ray else None
    named = [*(file_or_review(given) for given in arguments if given != address), *(text or ())]
    if not named and sys.stdin.isatty():
        raise InputError('Give a file or a review: xlmrsa analyze "Great pizza, but rude staff."')
    own = own_categories(pipeline, categories, terms)
    with rereadable(named or [STANDARD_INPUT], output=output) as sources:
        writer = find_writer(output, sources) if output else Writer(write_json_lines)
        check_output(output, is_results, force=force)
        reviews = open_reviews(sources, reading, longest_cell=writer.longest_cell)
        reviews.check_column("--context-column", context_column)
        with (
            _analyzer(pipeline, gpu_id, own, ray=ray, address=address) as analyzer,
            resuming(output, pipeline, own, gpu_id=gpu_id, ray=ray) as resumable,
        ):
            analyzed = with_results(
                reviews,
                resumable(analyzer),
                context_column=context_column,
                queue=StoredQueue() if ray else None,
            )
            if output:
                with whole_file(output) as file:
                    writer.write(with_progress(analyzed, reviews.count), reviews.columns, file)
                typer.echo(f"Wrote {reviews.count:,} reviews to {output}", err=True)
            elif sys.stdout.isatty():
                show_results(analyzed)
            else:
                writer.write(
                    with_progress(analyzed, reviews.count), reviews.columns, sys.stdout.buffer
                )


@contextmanager
def _analyzer(
    pipeline: str, gpu_id: int, own: dict[str, Any], *, ray: bool, address: str | None
) -> Iterator[Analyzer]:
    if not ray:
        yield partial(analyze_texts, load_on_device(pipeline, gpu_id, own))
        return
    with ray_session(address):
        yield partial(analyze_on_ray, pipeline=pipeline, gpus_per_actor=int(gpu_id != CPU), **own)
