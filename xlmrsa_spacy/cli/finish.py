"""`xlmrsa finish`."""

from pathlib import Path
from typing import Annotated

import typer

from ._options import CPU, GpuId, load_on_device
from ._outputs import Force, check_pipeline_folder


def finish(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    corpus: Annotated[Path, typer.Argument(help="Held-out labelled texts, from `xlmrsa convert`.")],
    output: Annotated[Path, typer.Argument(help="The folder to write.")],
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Quantise a trained pipeline to int8, so that it runs without torch, and calibrate it."""
    from ..corpora.docbin import read_corpus
    from ..pipeline.categorizer import Categorizer
    from ..training.finalize import (
        calibrate_confidence,
        can_quantize,
        convert_tokenizer,
        quantize_encoder,
        remove_distillers,
    )
    from ..training.other_threshold import calibrate_other
    from ..training.saving import save_pipeline

    check_pipeline_folder(output, force=force)
    reviews = list(read_corpus(corpus))
    nlp = load_on_device(pipeline, gpu_id)
    remove_distillers(nlp)
    if can_quantize(nlp):
        quantize_encoder(nlp, reviews)
        if not convert_tokenizer(nlp, reviews):
            print("The tokenizer stays a tokenizer.json: sentencepiece would split differently.")
    else:
        print("The weights stay float: only a whole xlmrsa_encoder can be quantised.")
    calibrate_confidence(nlp, reviews)
    for name, head in nlp.pipeline:
        if isinstance(head, Categorizer) and not calibrate_other(head, reviews):
            print(f"'{name}' keeps its thresholds for `other`: too few aspects have a `topic`.")
    save_pipeline(nlp, output)
    print(f"Saved {output}")
