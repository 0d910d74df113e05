"""`xlmrsa convert`: labelled files in, one corpus out."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..io.atomic import check_suffix
from ..io.review_table import Reading
from ._earlier import is_corpus, is_counts
from ._outputs import Force, check_output, refuse_overwrite
from ._results import write_json
from ._reviews import reads_tables, rereadable, tell_choice

_DEV_SHARE = 0.1


@reads_tables
def convert(
    inputs: Annotated[
        list[Path],
        typer.Argument(help="Labelled files.", exists=True, dir_okay=False, allow_dash=True),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="labels (your own JSONL, CSV, TSV or Excel), results (of analyze), label-studio, "
            "doccano, prodigy, semeval, tuples, acos, xabsa, opener, absita, ratings, or a "
            "registered reader.",
            show_default="told from each file",
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="ISO 639-1 code for texts that have no language.")
    ] = None,
    dev_output: Annotated[
        Path | None, typer.Option(help="The .spacy file for a held-out dev set.")
    ] = None,
    dev_share: Annotated[
        float | None,
        typer.Option(help="Fraction of texts for the dev set.", show_default=str(_DEV_SHARE)),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="JSON file that lists everything dropped or changed.")
    ] = None,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Convert labelled files to a .spacy corpus for training and evaluation."""
    from ..corpora.conversion import convert_files
    from ..corpora.docbin import SUFFIX

    if dev_share is not None and dev_output is None:
        raise InputError("--dev-share needs --dev-output, the file for the held-out texts.")
    refuse_overwrite(report, filter(None, (*inputs, output, dev_output)))
    check_suffix(report, ".json")
    check_output(report, is_counts, force=force)
    for path in output, dev_output:
        check_suffix(path, SUFFIX)
        check_output(path, is_corpus, force=force)
    dev = (dev_output, _DEV_SHARE if dev_share is None else dev_share) if dev_output else None
    with rereadable(inputs, output=output) as files:
        conversion = convert_files(
            [*map(Path, files)], output, format=format, language=language, dev=dev, reading=reading
        )
    for choice in conversion.report.choices:
        tell_choice(choice)
    for path, reviews in conversion.written.items():
        aspects = [aspect for review in reviews for aspect in review.aspects]
        terms = sum(aspect["term"] is not None for aspect in aspects)
        typer.echo(
            f"{path}: texts {len(reviews):,}, aspects {len(aspects):,}, with a term {terms:,}"
        )
        if categories := Counter(filter(None, (aspect["category"] for aspect in aspects))):
            counts = (f"{name!r} {count:,}" for name, count in categories.most_common())
            typer.echo(f"  categories: {', '.join(counts)}")
    typer.echo("\n".join(conversion.report.summary()) or "Everything was kept and aligned.")
    write_json(conversion.report.by_place(), report)
