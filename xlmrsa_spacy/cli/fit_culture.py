"""`xlmrsa fit-culture`."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ..ratings import FIVE_STARS
from ._earlier import json_with
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output, check_pipeline_folder, refuse_overwrite
from ._rated import (
    ContextColumn,
    DeadBand,
    RatedTable,
    RatingColumn,
    Scale,
    dead_band_of,
    read_rated,
)
from ._results import METRICS, JsonOutput, format_interval, show_metrics, show_table, write_json
from ._reviews import (
    reads_tables,
)


@reads_tables
def fit_culture(
    table: RatedTable,
    output: Annotated[Path, typer.Argument(help="The folder for the new pipeline.")],
    rating_column: RatingColumn = "rating",
    context_column: ContextColumn = None,
    scale: Scale = FIVE_STARS,
    dead_band: DeadBand = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    scores: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Train the culture-shift head on rated reviews. Other components are unchanged."""
    from ..culture.fitting import fit_culture_shift
    from ..training.saving import save_pipeline

    refuse_overwrite(scores, [table])
    refuse_overwrite(output, [table, Path(pipeline)])
    check_pipeline_folder(output, force=force)
    check_output(scores, json_with("held_out", "contexts"), force=force)
    band = dead_band_of(dead_band, scale)
    reviews = read_rated(table, reading, rating_column, context_column, scale)
    nlp = load_on_device(pipeline, gpu_id)
    results = fit_culture_shift(nlp, reviews, dead_band=band)
    save_pipeline(nlp, output)
    write_json(results, scores)
    models = {name.replace("_", " "): row for name, row in results["held_out"].items()}
    show_metrics("Shift of held-out reviews", "Model", models, METRICS | {"log_loss": "Log loss"})
    show_table(
        "Held-out log loss that a context's own embedding saves",
        ["Context", "Reviews", "Gain (corrected 95% interval)", "Embedding"],
        (
            [
                name,
                row["reviews"],
                format_interval(row["gain"], digits=3),
                "own" if row["kept"] else "neutral",
            ]
            for name, row in results["contexts"].items()
        ),
    )
    if not any(row["kept"] for row in results["contexts"].values()):
        print("No context helps reliably, so all share the neutral embedding.")
    print(f"Saved {output}")
