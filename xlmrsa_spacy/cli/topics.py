"""`xlmrsa topics`."""

from pathlib import Path
from typing import Annotated

import typer

from ..analysis.topics import MIN_ASPECTS, SIMILARITY, find_topics, topic_categories
from ..errors import InputError
from ..io.atomic import check_suffix, whole_file
from ..io.categories import categories_toml, is_unedited
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE, check_pipeline
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output
from ._progress import with_progress
from ._results import show_table
from ._reviews import open_reviews, reads_tables, rereadable

_SHOWN_TERMS = 6


@reads_tables
def topics(
    files: Annotated[
        list[Path], typer.Argument(help="Reviews, or the output of `xlmrsa analyze`.")
    ],
    output: Annotated[
        Path | None, typer.Option(help="A .toml file, to edit and pass to --categories.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Number of topics to list, largest first.")] = 30,
    similarity: Annotated[
        float, typer.Option(min=0, max=1, help="Clustering threshold. Higher gives finer topics.")
    ] = SIMILARITY,
    min_aspects: Annotated[
        int, typer.Option(min=1, help="Minimum number of aspects in a topic.")
    ] = MIN_ASPECTS,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Discover topics by clustering the reviews' aspects, across languages."""
    check_suffix(output, ".toml")
    check_pipeline(pipeline, categories=(), terms=None)
    with rereadable(files, output=output) as sources:
        check_output(output, is_unedited, force=force)
        reviews = open_reviews(sources, reading)
        nlp = load_on_device(pipeline, gpu_id)
        texts = (entry.text for entry in with_progress(reviews, reviews.count))
        found = find_topics(texts, nlp, similarity=similarity, min_aspects=min_aspects)
    if not found:
        raise InputError(
            f"No topic has {min_aspects} or more aspects in these {reviews.count:,} reviews. "
            "Give more reviews, or a lower --min-aspects."
        )
    shown = found[:top]
    rows = ([t["name"], t["aspects"], ", ".join([*t["terms"]][:_SHOWN_TERMS])] for t in shown)
    show_table(f"{len(shown):,} of {len(found):,} topics", ["Topic", "Aspects", "Terms"], rows)
    if output:
        with whole_file(output) as file:
            file.write(categories_toml(topic_categories(shown)))
        typer.echo(f"Wrote {output}. Edit it, and pass it to --categories.", err=True)
