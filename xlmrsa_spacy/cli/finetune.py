"""`xlmrsa finetune`."""

from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.matching import TASKS
from ..finetuning import DEV_SHARE
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ._earlier import json_with
from ._options import CPU, GpuId, Pipeline, use_device
from ._outputs import Force, check_output, check_pipeline_folder, refuse_overwrite
from ._progress import progress_bar
from ._results import JsonOutput, format_interval, show_table, write_json
from ._reviews import reads_tables, rereadable, tell_choice
from ._terminal import printable


@reads_tables
def finetune(
    labels: Annotated[
        list[Path],
        typer.Argument(
            help="Labelled files: any that `convert` reads or writes.",
            exists=True,
            dir_okay=False,
            allow_dash=True,
        ),
    ],
    output: Annotated[Path, typer.Argument(help="The folder for the new pipeline.")],
    replace_categories: Annotated[
        bool,
        typer.Option(
            "--replace-categories/--add-categories",
            help="Give only your categories and `other`, or yours beside the pipeline's.",
        ),
    ] = False,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    dev_share: Annotated[
        float, typer.Option(help="The share of texts to hold out for the scores.")
    ] = DEV_SHARE,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="Training steps.", show_default="more for more labels"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the split and of training.")] = 0,
    format: Annotated[
        str | None,
        typer.Option(help="As in `convert`.", show_default="told from each file"),
    ] = None,
    scores: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Train a pipeline further on your own labels, without losing what it knows."""
    from ..corpora.conversion import read_labels
    from ..corpora.report import Report
    from ..finetuning import workflow

    refuse_overwrite(scores, [*labels, output])
    check_pipeline_folder(output, force=force)
    check_output(scores, json_with("scores", "conclusion"), force=force)
    report = Report()
    with rereadable(labels, output=scores) as files:
        reviews = read_labels([*map(Path, files)], report, format=format, reading=reading)
    for choice in report.choices:
        tell_choice(choice)
    for line in report.summary():
        print(line)
    use_device(gpu_id)
    with progress_bar() as progress:
        result = workflow.finetune(
            reviews,
            output,
            pipeline=pipeline,
            replace_categories=replace_categories,
            dev_share=dev_share,
            steps=steps,
            seed=seed,
            overwrite=True,
            progress=progress,
        )
    write_json(vars(result) | {"scores": [row._asdict() for row in result.scores]}, scores)
    print(f"Saved {output}, after {result.steps:,} steps on {result.trained_texts:,} texts.")
    print(f"Categories: {printable(', '.join(result.categories))}")
    show_table(
        "F1 before and after",
        ["On", "Texts", "Task", "Before", "After", "Change (95% interval)"],
        (
            [texts, size, TASKS[task].title, before, after, format_interval(change, digits=1)]
            for texts, size, task, before, after, change in result.scores
        ),
    )
    print(result.conclusion)
