"""`xlmrsa assemble`: the corpora of a recipe, from public files."""

from pathlib import Path
from typing import Annotated

import typer

from ._earlier import is_corpus, json_with
from ._outputs import Force, check_output


def assemble(
    recipe: Annotated[Path, typer.Argument(help="A TOML recipe.", exists=True, dir_okay=False)],
    assets: Annotated[Path, typer.Option(help="Folder with the recipe's source files.")],
    output: Annotated[Path, typer.Option(help="The folder for train/, dev/ and test/.")],
    download: Annotated[
        bool, typer.Option("--download", help="Fetch missing files from the manifest's URLs.")
    ] = False,
    force: Force = False,
) -> None:
    """Build train, dev and test sets from a recipe, and remove overlaps between them."""
    from ..corpora.assembly import REPORT_NAME, SPLITS, assemble_corpora
    from ..corpora.docbin import SUFFIX
    from ..corpora.recipe import read_recipe

    check_output(output / REPORT_NAME, json_with("texts", "notes"), force=force)
    for path in (path for split in SPLITS for path in (output / split).rglob(f"*{SUFFIX}")):
        check_output(path, is_corpus, force=force)
    assembly = assemble_corpora(read_recipe(recipe), assets, output, download=download)
    for split, sizes in assembly.sizes.items():
        typer.echo(f"{output / split}: {sum(sizes.values()):,} texts in {len(sizes)} files")
    for line in assembly.report.summary(examples=1):
        typer.echo(line)
    typer.echo(f"No leak found. Every count and place is in {output / REPORT_NAME}")
