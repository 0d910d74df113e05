"""The options of the commands that score again on perturbed text."""

from typing import Annotated

import typer

from ..augment.perturbations import PERTURBATIONS

Perturb = Annotated[
    list[str] | None,
    typer.Option(help=f"Score again after each of these: {', '.join(PERTURBATIONS)}."),
]
Rate = Annotated[float, typer.Option(help="Fraction of words to perturb.")]
