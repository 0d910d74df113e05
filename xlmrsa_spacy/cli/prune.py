"""`xlmrsa prune`."""

from itertools import batched
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from ..errors import require_extra
from ..loading import load
from ..models.backend.devices import torch_device
from ._options import CPU, GpuId
from ._outputs import Force, check_pipeline_folder, refuse_overwrite

_REPORTS = 10


def prune(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    corpus: Annotated[Path, typer.Argument(help="Texts to distil on. They need no labels.")],
    output: Annotated[Path, typer.Argument(help="The folder to write.")],
    layers: Annotated[int, typer.Option(help="The layers to keep.")],
    heads: Annotated[int, typer.Option(help="The attention heads to keep in a mean layer.")],
    units: Annotated[int, typer.Option(help="The feed-forward units to keep in a mean layer.")],
    steps: Annotated[int, typer.Option(help="Steps of distillation.", min=1)] = 5000,
    batch_pieces: Annotated[int, typer.Option(help="Word pieces in a step.", min=1)] = 16384,
    workers: Annotated[int, typer.Option(help="Extra processes that tokenise.", min=0)] = 0,
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Make a trained pipeline's encoder smaller and faster, by pruning and distillation."""
    require_extra("train", "torch", "transformers", feature="Pruning")
    from ..corpora.docbin import read_corpus
    from ..models.encoder.pruning import Shape
    from ..training.finalize import remove_distillers
    from ..training.pruning import check_shape, prune_encoder, read_rows
    from ..training.saving import save_pipeline

    refuse_overwrite(output, [pipeline])
    check_pipeline_folder(output, force=force)
    nlp, shape, device = load(pipeline), Shape(layers, heads, units), torch_device(gpu_id)
    check_shape(nlp, shape)
    remove_distillers(nlp)
    rows = read_rows(nlp, list(read_corpus(corpus)), workers=workers)
    losses = prune_encoder(nlp, rows, shape, steps=steps, batch_pieces=batch_pieces, device=device)
    done = 0
    for part in batched(losses, -(-steps // _REPORTS), strict=False):
        print(f"Step {(done := done + len(part))}: loss {fmean(part):.4f}")
    save_pipeline(nlp, output)
    print(f"Saved {output}")
