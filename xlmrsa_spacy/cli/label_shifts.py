"""`xlmrsa label-shifts`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ..ratings import FIVE_STARS
from ..records import SHIFTS
from ._earlier import is_corpus
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output, refuse_overwrite
from ._rated import (
    ContextColumn,
    DeadBand,
    RatedTable,
    RatingColumn,
    Scale,
    dead_band_of,
    read_rated,
)
from ._reviews import (
    reads_tables,
)


@reads_tables
def label_shifts(
    table: RatedTable,
    output: Annotated[Path, typer.Argument(help="The folder for train.spacy and dev.spacy.")],
    rating_column: RatingColumn = "rating",
    context_column: ContextColumn = None,
    scale: Scale = FIVE_STARS,
    dead_band: DeadBand = None,
    dev_share: Annotated[float, typer.Option(help="Fraction of reviews for the dev set.")] = 0.2,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Convert rated reviews to a corpus with sentiment and shift labels, for `spacy train`."""
    from ..corpora.docbin import write_corpus
    from ..corpora.splitting import hold_out
    from ..culture import gaps
    from ..evaluation.prediction import predict

    if not 0 < dev_share < 1:
        raise InputError(f"--dev-share is {dev_share}; give a number between 0 and 1.")
    paths = [output / "train.spacy", output / "dev.spacy"]
    for path in output, *paths:
        refuse_overwrite(path, [table])
    for path in paths:
        check_output(path, is_corpus, force=force)
    band = dead_band_of(dead_band, scale)
    reviews = read_rated(table, reading, rating_column, context_column, scale)
    docs = (doc for _, doc in predict(load_on_device(pipeline, gpu_id), reviews))
    labelled = [r for r in gaps.label_shifts(reviews, docs, dead_band=band) if r.shift]
    for path, part in zip(paths, hold_out(labelled, dev_share), strict=True):
        counts = Counter(review.shift for review in part)
        write_corpus(part, path)
        print(f"{path}: {', '.join(f'{shift} {counts[shift]:,}' for shift in SHIFTS)}")
