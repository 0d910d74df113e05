"""`xlmrsa prelabel`."""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

from ..errors import InputError
from ..io.atomic import whole_file
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ._categories import CategoriesOption, own_categories
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_new_output, refuse_overwrite
from ._progress import with_progress
from ._reviews import open_reviews, reads_tables, rereadable

_SUFFIXES = (".xlsx", ".csv", ".json")


@reads_tables
def prelabel(
    files: Annotated[list[Path], typer.Argument(help="Reviews, or what `xlmrsa analyze` wrote.")],
    output: Annotated[
        Path,
        typer.Option(help="A .xlsx or .csv file, or .json for Label Studio, with a .xml config."),
    ],
    count: Annotated[int, typer.Option(min=1, help="How many sentences to label.")] = 200,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(
            help="Labels whose texts to leave out. May repeat.", exists=True, dir_okay=False
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another gives other sentences.")] = 0,
    categories: CategoriesOption = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Sample sentences from reviews, and write them with the model's labels for you to correct."""
    from ..labelling.label_studio import write_config, write_tasks
    from ..labelling.sentences import category_names, distinct_sentences, prelabel_sentences
    from ..labelling.spreadsheet import write_table, write_workbook

    if (suffix := output.suffix.lower()) not in _SUFFIXES:
        raise InputError(f"Cannot tell the format of {output}. End it with {', '.join(_SUFFIXES)}.")
    config = output.with_suffix(".xml") if suffix == ".json" else None
    own = own_categories(pipeline, categories, None)
    with rereadable(files, output=output) as sources:
        for path in filter(None, (output, config)):
            refuse_overwrite(path, [*files, *(exclude or ())])
            check_new_output(path, force=force)
        done = _labelled_texts(exclude) if exclude else set()
        reviews = open_reviews(sources, reading)
        groups = distinct_sentences(with_progress(reviews, reviews.count))
    if not (texts := [text for text in groups if text not in done]):
        raise InputError(f"There is no sentence left to label in {', '.join(map(str, files))}.")
    nlp = load_on_device(pipeline, gpu_id, own)
    # Uncertain and varied sentences trained no better than these: see benchmarks/finetune.py.
    chosen = Random(seed).sample(texts, min(count, len(texts)))
    labelled = list(prelabel_sentences(nlp, {text: groups[text] for text in chosen}))
    given = (aspect["category"] for review in labelled for aspect in review.aspects)
    names = [*dict.fromkeys([*category_names(nlp), *filter(None, given)])]
    with whole_file(output) as file:
        if config:
            write_tasks(labelled, file)
            with whole_file(config) as config_file:
                write_config(names, config_file)
        elif suffix == ".xlsx":
            write_workbook(labelled, names, file)
        else:
            write_table(labelled, file)
    advice = (
        f"Paste {config} as a Label Studio project's labelling config, and import the tasks."
        if config
        else "Correct the labels, add what is missing, and delete the rows that you do not check."
    )
    typer.echo(f"Wrote {len(chosen):,} of {len(texts):,} sentences to {output}. {advice}", err=True)


def _labelled_texts(paths: list[Path]) -> set[str]:
    from ..corpora.conversion import read_labels
    from ..corpora.report import Report
    from ..labelling.sentences import labelled_sentences

    return labelled_sentences(read_labels(paths, Report()))
