"""`xlmrsa evaluate`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..augment.perturbations import RATE, Perturbation
from ..evaluation.matching import TASKS
from ..loading import DEFAULT_PIPELINE
from ._categories import CategoriesOption, TermsOption, own_categories
from ._earlier import json_rows_with
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output, refuse_overwrite
from ._perturbing import Perturb, Rate
from ._results import JsonOutput, show_metrics, show_table, write_json

_Rows = dict[str, dict[str, Any]]

_KINDS = {
    "overall": "Whole reviews",
    "polar": "Positive against negative reviews",
    "category": "Verdicts on categories",
    "term": "Polarity of the terms found",
    "shift": "Culture shift",
}


def evaluate(
    corpus: Annotated[Path, typer.Argument(help="A .spacy file or a folder of them.")],
    categories: CategoriesOption = None,
    terms: TermsOption = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    by: Annotated[
        Literal["language", "source", "region"],
        typer.Option(help="Group the scores by this field."),
    ] = "language",
    given_terms: Annotated[
        bool, typer.Option(help="Supply the gold terms, and score only their polarity.")
    ] = False,
    errors: Annotated[
        int, typer.Option(min=0, help="Number of most confident errors to list.")
    ] = 0,
    perturb: Perturb = None,
    rate: Rate = RATE,
    output: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Score a pipeline on a labelled corpus: aspect F1 and sentiment accuracy."""
    from ..corpora.docbin import corpus_files, read_corpus
    from ..evaluation.corpus import ALL, evaluate_corpus

    refuse_overwrite(output, corpus_files(corpus))
    check_output(output, json_rows_with("texts"), force=force)
    own = own_categories(pipeline, categories, terms)
    perturbations = [Perturbation(name, rate) for name in perturb or ()]
    reviews = list(read_corpus(corpus))
    rows = evaluate_corpus(
        load_on_device(pipeline, gpu_id, own),
        reviews,
        by=by,
        given_terms=given_terms,
        perturbations=perturbations,
        errors=errors,
    )
    write_json(rows, output)
    total = rows[ALL]
    _show_scores(by.title(), rows, total)
    for kind, scores in total.get("verdicts", {}).items():
        if kind == "categories":
            show_metrics("Verdicts on each category", "Category", scores)
        elif kind != "polar":
            _show_confusion(_KINDS[kind], scores["confusion"])
    if perturbations:
        _show_scores("Perturbation", {"none": total} | total["perturbations"], total)
    _show_errors(total.get("errors", []))
    if "verdicts" not in total:
        print("The 'eval' extra adds accuracy, ROC-AUC and PR-AUC of the verdicts.")


def _show_scores(subject: str, rows: _Rows, total: dict[str, Any]) -> None:
    keys = [key for key in total if key in TASKS or isinstance(total[key], int | float)]
    titles = [
        f"{TASKS[k].title} F1" if k in TASKS else k.replace("_", " ").capitalize() for k in keys
    ]
    cells = (
        [name, *(row.get(key, {}).get("f") if key in TASKS else row.get(key) for key in keys)]
        for name, row in rows.items()
    )
    if keys != ["texts"]:
        show_table(None, [subject, *titles], cells)
    for kind, title in _KINDS.items():
        verdicts = {name: row.get("verdicts", {}).get(kind) for name, row in rows.items()}
        show_metrics(title, subject, {name: found for name, found in verdicts.items() if found})


def _show_confusion(title: str, confusion: dict[str, dict[str, int]]) -> None:
    header = ["Gold, then predicted", *next(iter(confusion.values()))]
    show_table(title, header, ([truth, *row.values()] for truth, row in confusion.items()))


def _show_errors(errors: list[dict[str, Any]]) -> None:
    keys = ("truth", "predicted", "confidence", "text")
    rows = ([error["subject"] or error["kind"], *map(error.get, keys)] for error in errors)
    show_table("The worst errors", ["On", "Gold", "Predicted", "Confidence", "Text"], rows)
