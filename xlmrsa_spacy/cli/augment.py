"""`xlmrsa augment`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..io.atomic import check_suffix
from ..translation import DEFAULT_TRANSLATOR, make_translator
from ._earlier import is_corpus, json_rows_with
from ._options import CPU, GpuId
from ._outputs import Force, check_output
from ._progress import progress_bar
from ._results import JsonOutput, write_json


def augment(
    corpus: Annotated[Path, typer.Argument(help="Training texts: a .spacy file or a folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    method: Annotated[
        Literal["acs", "back", "pivot"],
        typer.Option(help="Aspect-code switching, back-translation, or pivot languages."),
    ] = "acs",
    target: Annotated[list[str] | None, typer.Option(help="Target language. Repeatable.")] = None,
    via: Annotated[list[str] | None, typer.Option(help="Pivot language. Repeatable.")] = None,
    source: Annotated[
        str | None, typer.Option(help="Source language for texts that have none.")
    ] = None,
    translator: Annotated[
        str,
        typer.Option(
            help="local, a registered name, or a service to send the texts to: deepl, google."
        ),
    ] = DEFAULT_TRANSLATOR,
    model: Annotated[
        str | None, typer.Option(help="The local translator's Marian, M2M100 or T5 model.")
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(help="Translation cache file.", show_default="in ~/.cache"),
    ] = None,
    report: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
) -> None:
    """Add translated copies, with their labels, to a training corpus."""
    from ..augment.augmentation import augment_reviews, read_training_corpus
    from ..corpora.docbin import SUFFIX, write_corpus

    check_suffix(output, SUFFIX)
    if output.resolve().is_relative_to(corpus.resolve()):
        raise InputError(f"The output {output} would replace or join its input. Put it elsewhere.")
    check_output(output, is_corpus, force=force)
    check_output(report, json_rows_with("kept", "dropped"), force=force)
    reviews = read_training_corpus(corpus)
    cached = make_translator(translator, model=model, cache=cache, gpu_id=gpu_id)
    with progress_bar() as progress:
        cached.on_progress = partial(progress, "Translating")
        result = augment_reviews(
            reviews, cached, method=method, source=source, targets=target or (), via=via or ()
        )
    write_corpus(result.reviews, output)
    tallies = {"-".join(route): tally for route, tally in result.tallies.items()}
    for route, tally in tallies.items():
        dropped = "".join(f"; {reason}: {count:,}" for reason, count in tally.dropped.most_common())
        typer.echo(f"{route}: kept {tally.kept:,} of {tally.texts:,}{dropped}")
    typer.echo(f"Translations: {cached.translated:,} new, {cached.reused:,} from {cached.path}")
    typer.echo(f"{output}: texts {len(result.reviews):,}, of which original {len(reviews):,}")
    write_json({route: vars(tally) for route, tally in tallies.items()}, report)
