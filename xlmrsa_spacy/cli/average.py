"""`xlmrsa average`."""

from pathlib import Path
from typing import Annotated

import typer

from ..loading import load
from ._outputs import Force, check_pipeline_folder, refuse_overwrite


def average(
    first: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    second: Annotated[Path, typer.Argument(help="A pipeline fine-tuned from the first.")],
    output: Annotated[Path, typer.Argument(help="The folder to write.")],
    force: Force = False,
) -> None:
    """Average the weights of two trained pipelines. The result often beats both."""
    from ..training.averaging import average_into
    from ..training.saving import save_pipeline

    refuse_overwrite(output, [first, second])
    check_pipeline_folder(output, force=force)
    nlp = load(first)
    average_into(nlp, load(second))
    save_pipeline(nlp, output)
    print(f"Saved {output}")
