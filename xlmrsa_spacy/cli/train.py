"""`xlmrsa train`."""

from pathlib import Path
from typing import Annotated

import typer

from ._options import CPU, GpuId, use_device
from ._outputs import Force, check_pipeline_folder


def train(
    config: Annotated[Path, typer.Argument(help="A spaCy config.", exists=True, dir_okay=False)],
    output: Annotated[Path, typer.Argument(help="The pipeline's folder.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="Override a setting, as in paths.train=corpus/train."),
    ] = None,
    workers: Annotated[
        int,
        typer.Option(
            help="Processes that each add a batch to every step, to keep a GPU busy.", min=0
        ),
    ] = 0,
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Train a pipeline from a spaCy config, with checkpoints. Resumes if interrupted."""
    from spacy.cli._util import parse_config_overrides, show_validation_error
    from spacy.util import load_config

    from ..training.checkpoints import CHECKPOINT, train_resumably

    if not (output / CHECKPOINT).exists():
        check_pipeline_folder(output, force=force)
    if not workers:
        use_device(gpu_id)
    overrides = parse_config_overrides([f"--{setting}" for setting in settings or ()])
    with show_validation_error(config, hint_fill=False):
        train_resumably(load_config(config, overrides), output, gpu_id=gpu_id, workers=workers)
    print(f"Saved {output}")
