"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language

from ..errors import require_extra
from ..loading import load
from ..models.backend.devices import CPU, torch_device

Pipeline = Annotated[str, typer.Option(help="small, large, or the folder of a trained pipeline.")]
GpuId = Annotated[int, typer.Option(help=f"The GPU to use, or {CPU} for the CPU.", min=CPU)]


def use_device(gpu_id: int) -> None:
    if gpu_id != CPU:
        require_extra("gpu", "cupy", "torch", feature="A GPU")
        torch_device(gpu_id)
        spacy.require_gpu(gpu_id)


def load_on_device(
    pipeline: str | Path, gpu_id: int, own: dict[str, Any] | None = None
) -> Language:
    """own: What `own_categories` gives."""
    use_device(gpu_id)
    return load(pipeline, **(own or {}))
