"""The options and the reading that the two comparisons share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..baselines.choices import require_baselines
from ..baselines.labels import Labelling, read_labelled
from ..corpora.report import Report
from ..gold import Review
from ._outputs import refuse_overwrite
from ._reviews import rereadable, tell_choice

Inputs = Annotated[
    list[Path],
    typer.Argument(help="Tables of reviews, or .spacy corpora.", exists=True, allow_dash=True),
]
Models = Annotated[
    str,
    typer.Option(
        help="Comma-separated model names. NAME:SOURCE gives one its own backbone or vectors file."
    ),
]
Label = Annotated[
    str | None, typer.Option("--label-column", help="Column with the label.", show_default="label")
]
Rating = Annotated[
    str | None, typer.Option("--rating-column", help="Take the labels from this column of ratings.")
]
DropNeutral = Annotated[
    bool, typer.Option("--drop-neutral", help="Leave out neutral reviews and middle ratings.")
]
Group = Annotated[
    str | None,
    typer.Option(
        "--group-column", help="Keep rows with the same value in this column in one fold."
    ),
]
Folds = Annotated[int, typer.Option(help="Number of cross-validation folds.")]
MinTested = Annotated[
    int, typer.Option(help="Stop running folds once this many reviews have been tested.")
]
Sample = Annotated[int | None, typer.Option(help="Use a random sample of this many reviews.")]
Balance = Annotated[
    str, typer.Option(help="none, smote or undersample, within each training fold.")
]
Backbone = Annotated[
    str, typer.Option(help="The transformer of the bert-* models and of finetuned-transformer.")
]
Seed = Annotated[int, typer.Option(help="Seed for sampling, folds and training.", min=0)]


def split_names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",")]


def read_reviews(inputs: Sequence[Path], labelling: Labelling, output: Path | None) -> list[Review]:
    """What is left out is counted on standard error."""
    require_baselines()
    refuse_overwrite(output, inputs)
    report = Report()
    folders = [path for path in inputs if path.is_dir()]
    with rereadable([path for path in inputs if path not in folders], output=output) as files:
        reviews = read_labelled([*map(Path, files), *folders], labelling, report)
    for choice in report.choices:
        tell_choice(choice)
    for line in report.summary():
        typer.echo(line, err=True)
    return reviews
