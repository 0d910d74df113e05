"""`xlmrsa compare-languages`: what translation does for a classifier, across languages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..baselines.choices import Options
from ..baselines.folds import Protocol
from ..baselines.labels import Labelling
from ..errors import InputError
from ..gold import Review
from ..io.review_table import Reading
from ..translation import DEFAULT_TRANSLATOR, make_translator
from . import _comparing as shared
from ._earlier import json_with
from ._options import GpuId
from ._outputs import Force, check_output
from ._progress import progress_bar
from ._rated import Scale
from ._results import JsonOutput, show_table, write_json
from ._reviews import (
    reads_tables,
)


@reads_tables
def compare_languages(
    inputs: shared.Inputs,
    models: shared.Models = "tfidf-svm",
    language: Annotated[
        str, typer.Option("--language-column", help="The column of ISO 639-1 codes.")
    ] = "language",
    label: shared.Label = None,
    rating: shared.Rating = None,
    scale: Scale = Labelling.scale,
    drop_neutral: shared.DropNeutral = False,
    group: shared.Group = None,
    translator: Annotated[
        str, typer.Option(help="local, deepl, google or a registered translator.")
    ] = DEFAULT_TRANSLATOR,
    translator_model: Annotated[
        str | None, typer.Option(help="Model for the local translator.")
    ] = None,
    cache: Annotated[Path | None, typer.Option(help="Translation cache file.")] = None,
    pivot: Annotated[
        list[str] | None,
        typer.Option(
            help="LANGUAGE:PIVOT, such as fr:es. Repeatable.", show_default="the paper's table"
        ),
    ] = None,
    untranslated: Annotated[
        list[str] | None, typer.Option(help="A language to leave untranslated.")
    ] = None,
    folds: shared.Folds = Protocol.folds,
    min_tested: shared.MinTested = Protocol.min_tested,
    sample: shared.Sample = None,
    balance: shared.Balance = Protocol.balance,
    backbone: shared.Backbone = Options.backbone,
    seed: shared.Seed = Options.seed,
    gpu_id: GpuId = Options.gpu_id,
    output: JsonOutput = None,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Train and test classifiers across languages, with and without translation."""
    labelling = Labelling(
        reading=reading,
        label=label,
        rating=rating,
        scale=scale,
        drop_neutral=drop_neutral,
        language=language,
        group=group,
    )
    reviews = shared.read_reviews(inputs, labelling, output)
    check_output(output, json_with("routes", "cells"), force=force)
    pivots = _pivots(pivot or [])
    _check_codes({"--pivot": pivots, "--untranslated": untranslated or []}, reviews)

    from ..augment.routes import PIVOTS
    from ..baselines import languages

    with progress_bar(logged=True) as progress:
        results = languages.compare_languages(
            reviews,
            shared.split_names(models),
            translator=make_translator(
                translator, model=translator_model, cache=cache, gpu_id=gpu_id
            ),
            pivots=pivots or PIVOTS,
            untranslated=untranslated or (),
            protocol=Protocol(folds=folds, min_tested=min_tested, sample=sample, balance=balance),
            options=Options(backbone=backbone, gpu_id=gpu_id, seed=seed),
            progress=progress,
        )
    _show(results)
    write_json(results, output)


def _pivots(pairs: list[str]) -> dict[str, list[str]]:
    pivots = defaultdict(list)
    for pair in pairs:
        language, _, through = pair.partition(":")
        if not language or not through:
            raise InputError(f"--pivot is {pair!r}; give a language and its pivot, as in fr:es.")
        pivots[language].append(through)
    return pivots


def _check_codes(options: Mapping[str, Iterable[str]], reviews: Sequence[Review]) -> None:
    """A mistyped --untranslated would send its language to the translator after all."""
    known = sorted({review.language for review in reviews if review.language})
    for option, codes in options.items():
        if unknown := [code for code in codes if code not in known]:
            raise InputError(f"{option} names {unknown[0]!r}, but the reviews are in {known}.")


def _show(results: dict[str, Any]) -> None:
    from ..baselines.page import format_score

    rows: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    tested = {}
    for cell in results["cells"]:
        key = cell["model"], cell["condition"], f"{cell['train']} ({cell['trained_on']:,})"
        rows[key][cell["test"]] = format_score(cell["accuracy"])
        tested[cell["test"]] = f"Tested on {cell['test']} ({cell['tested']:,})"
    show_table(
        "Accuracy in percent, with 95% intervals and numbers of texts",
        ["Model", "Texts", "Trained on", *tested.values()],
        ([*key, *map(cells.get, tested)] for key, cells in rows.items()),
    )
    if failed := results["failed_translations"]:
        typer.echo(f"{failed:,} translations came back empty.")
