"""`xlmrsa cross-validate`."""

from pathlib import Path
from typing import Annotated

import typer

from ..augment.perturbations import RATE, Perturbation
from ..errors import InputError
from ..evaluation.folds import FOLDS
from ._earlier import json_with
from ._options import CPU, GpuId, use_device
from ._outputs import Force, check_output, refuse_overwrite
from ._perturbing import Perturb, Rate
from ._results import JsonOutput, show_metrics, show_table, write_json


def cross_validate(
    corpus: Annotated[Path, typer.Argument(help="Whole reviews, and any texts with aspects.")],
    backbone: Annotated[str, typer.Option(help="A BERT or XLM-R model on the hub, or its folder.")],
    revision: Annotated[str | None, typer.Option(help="The backbone's commit.")] = None,
    aspect_test: Annotated[
        Path | None, typer.Option(help="Test reviews with sentiment labels by category.")
    ] = None,
    folds: Annotated[int, typer.Option(help="The number of folds.")] = FOLDS,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the training folds.")] = 3,
    learn_rate: Annotated[float, typer.Option(help="The head's learning rate.")] = 0.002,
    encoder_rate: Annotated[
        float, typer.Option(min=0, help="The backbone's learning rate. At 0 it is frozen.")
    ] = 0.0,
    ablation: Annotated[bool, typer.Option(help="Also run the attention ablation.")] = False,
    perturb: Perturb = None,
    rate: Rate = RATE,
    output: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Cross-validate XLM-RSA from a pretrained backbone, as in its paper."""
    from ..corpora.docbin import corpus_files, read_corpus
    from ..evaluation.cross_validation.learners import Training
    from ..evaluation.cross_validation.paper import run_experiments

    if learn_rate <= 0:
        raise InputError(f"--learn-rate is {learn_rate}; give a positive number.")
    for source in filter(None, (corpus, aspect_test)):
        refuse_overwrite(output, corpus_files(source))
    check_output(output, json_with("headline", "protocol"), force=force)
    perturbations = [Perturbation(name, rate) for name in perturb or ()]
    use_device(gpu_id)
    results = run_experiments(
        list(read_corpus(corpus)),
        list(read_corpus(aspect_test)) if aspect_test else [],
        Training(backbone, revision, epochs, learn_rate, encoder_rate),
        folds=folds,
        perturbations=perturbations,
        ablation=ablation,
        progress=lambda message: typer.echo(message, err=True),
    )
    write_json(results, output)
    rows = results["sources"] | {"all": results["scores"]} | results["perturbations"]
    polar = {name: row["polar"] for name, row in rows.items() if "polar" in row}
    show_metrics("Positive against negative reviews", "Source or perturbation", polar)
    show_metrics("Verdicts on each category", "Category", results["scores"].get("categories", {}))
    kinds = next(iter(results["ablation"].values()))
    accuracies = ([name, *row.values()] for name, row in results["ablation"].items())
    show_table("Accuracy", ["Attention", *map(str.title, kinds)], accuracies)
