"""`xlmrsa teach`."""

from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from ._options import CPU, GpuId, Pipeline, load_on_device
from ._progress import progress_bar


def teach(
    corpus: Annotated[Path, typer.Argument(help="Training texts, labelled or not.")],
    output: Annotated[Path, typer.Argument(help="Output folder. Needs up to 2 kB a word.")],
    pipeline: Pipeline = "large",
    shares: Annotated[
        Path | None,
        typer.Option(help="TOML file of sampling weights by source.", exists=True, dir_okay=False),
    ] = None,
    gpu_id: GpuId = CPU,
) -> None:
    """Save a teacher model's vectors for distillation. Resumes if interrupted."""
    from ..corpora.docbin import read_corpus
    from ..corpora.recipe import read_toml
    from ..training.sampling import make_sampling_weights
    from ..training.teaching import choose_texts, teach_texts

    texts = choose_texts(
        read_corpus(corpus), make_sampling_weights(read_toml(shares) if shares else {})
    )
    teacher = load_on_device(pipeline, gpu_id)
    with progress_bar() as show:
        for done in accumulate(teach_texts(teacher, texts, output)):
            show("Teaching", done, len(texts))
    print(f"{output} has the vectors of {len(texts):,} texts")
