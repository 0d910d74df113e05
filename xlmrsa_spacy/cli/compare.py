"""`xlmrsa compare`: which model to use on a table of labelled reviews."""

from pathlib import Path
from typing import Annotated

import typer

from ..baselines.choices import DEFAULT_MODELS, Options
from ..baselines.folds import Protocol
from ..baselines.labels import Labelling
from ..io.atomic import check_suffix, whole_file, whole_folder
from ..io.review_table import Reading
from . import _comparing as shared
from ._earlier import json_with, page_titled
from ._options import GpuId
from ._outputs import Force, check_output, check_pipeline_folder
from ._progress import progress_bar
from ._rated import Scale
from ._results import JsonOutput, show_table, write_json
from ._reviews import (
    reads_tables,
)

_MODELS = ", ".join(DEFAULT_MODELS)


@reads_tables
def compare(
    inputs: shared.Inputs,
    models: shared.Models = _MODELS,
    label: shared.Label = None,
    rating: shared.Rating = None,
    scale: Scale = Labelling.scale,
    textblob: Annotated[
        bool, typer.Option("--textblob", help="Label English reviews with TextBlob.")
    ] = False,
    drop_neutral: shared.DropNeutral = False,
    group: shared.Group = None,
    folds: shared.Folds = Protocol.folds,
    min_tested: shared.MinTested = Protocol.min_tested,
    sample: shared.Sample = None,
    balance: shared.Balance = Protocol.balance,
    backbone: shared.Backbone = Options.backbone,
    epochs: Annotated[
        int | None,
        typer.Option(
            help="Maximum training epochs for a network.", show_default="10; fine-tuning, 3"
        ),
    ] = None,
    seed: shared.Seed = Options.seed,
    gpu_id: GpuId = Options.gpu_id,
    output: JsonOutput = None,
    page: Annotated[
        Path | None, typer.Option(help="Also write an .html page, with plots.", dir_okay=False)
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(help="Folder in which to save the best model.", file_okay=False),
    ] = None,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Rank whole-review classifiers on your reviews, by accuracy, speed and size."""
    check_suffix(page, ".html")
    check_output(page, page_titled("Model comparison"), force=force)
    if save:
        check_pipeline_folder(save, force=force, factory="xlmrsa_classifier")
    labelling = Labelling(
        reading=reading,
        label=label,
        rating=rating,
        scale=scale,
        textblob=textblob,
        drop_neutral=drop_neutral,
        group=group,
    )
    protocol = Protocol(folds=folds, min_tested=min_tested, sample=sample, balance=balance)
    options = Options(backbone=backbone, epochs=epochs, gpu_id=gpu_id, seed=seed)
    reviews = shared.read_reviews(inputs, labelling, output)
    check_output(output, json_with("label_origin", "models"), force=force)

    from ..baselines.comparison import compare_models, train_pipeline
    from ..baselines.page import COSTS, LEGEND, SCORES, describe, render_page, table_rows

    with progress_bar(logged=True) as progress:
        results = {"label_origin": labelling.origin} | compare_models(
            reviews,
            shared.split_names(models),
            protocol=protocol,
            options=options,
            progress=progress,
        )
    # As one table they would not fit a terminal of 80 columns.
    rows, cut = table_rows(results), len(SCORES)
    show_table(describe(results), SCORES, (row[:cut] for row in rows))
    show_table(None, [SCORES[0], *COSTS], ([row[0], *row[cut:]] for row in rows))
    typer.echo(LEGEND)
    write_json(results, output)
    if page:
        with whole_file(page) as file:
            file.write(render_page(results).encode())
    if save:
        winner = next(iter(results["models"]))
        with progress_bar(logged=True) as progress:
            progress(f"{winner}, on all the folds", 0, 1)
            nlp = train_pipeline(reviews, winner, protocol=protocol, options=options)
        nlp.meta["description"] = f"{winner.partition(':')[0]}. {describe(results)}"
        with whole_folder(save) as staging:
            nlp.to_disk(staging)
        typer.echo(f"Saved {winner}: spacy.load({str(save)!r})")
