"""The files and the options of every command that reads reviews."""

import inspect
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from ..analysis.inputs import Reviews
from ..errors import InputError
from ..io.reading import Format, Saved
from ..io.review_table import Reading
from ..io.rows import MAX_CELL
from ._outputs import refuse_overwrite
from ._terminal import printable

STANDARD_INPUT = Path("-")
_COPY_PREFIX = "xlmrsa-input-"
_COPIES = re.compile(rf"\A.*{_COPY_PREFIX}\w+[/\\]")
# An ending such as ".cvs", or one unpunctuated word such as "reviews" or "data/2026".
_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{0,7}\Z|\A[\w./\\:~*-]*[\w/\\*]\Z", re.ASCII | re.I)


def _option(*names: str, help: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading tables")


def _reading(
    text_column: Annotated[
        list[str] | None, _option(help="Column with the review text. Repeat to join columns.")
    ] = None,
    liked_column: Annotated[
        list[str] | None, _option(help="Column with what the reviewer liked.")
    ] = None,
    disliked_column: Annotated[
        list[str] | None, _option(help="Column with what the reviewer disliked.")
    ] = None,
    input_format: Annotated[
        Format | None, _option("--format", help="Input format. Default: detected.")
    ] = None,
    encoding: Annotated[str | None, _option(help="Input encoding. Default: detected.")] = None,
    sheet: Annotated[str | None, _option(help="Worksheet or JSON list to read.")] = None,
    no_quotes: Annotated[
        bool, _option("--no-quotes", help="Treat quotation marks in CSV as ordinary text.")
    ] = False,
) -> Reading:
    return Reading(
        text_columns=text_column or (),
        liked_columns=liked_column or (),
        disliked_columns=disliked_column or (),
        saved=Saved(format=input_format, encoding=encoding, sheet=sheet, quoted=not no_quotes),
    )


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options above, which reach it as its parameter `reading`.

    Typer has no way to share a set of options. A command with a `--format` of its own keeps that.
    """
    own = dict(inspect.signature(command).parameters)
    shared = dict(inspect.signature(_reading).parameters)
    del own["reading"]
    if "format" in own:
        del shared["input_format"]

    @wraps(command)
    def run(**given: Any) -> None:
        reading = _reading(**{name: given.pop(name) for name in shared})
        command(reading=reading, **given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (own | shared).values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def open_reviews(
    sources: Sequence[Path | str], reading: Reading, *, longest_cell: int = MAX_CELL
) -> Reviews:
    """The reviews of `rereadable` sources. Standard error says how each file is read."""
    reviews = Reviews(sources, longest_cell=longest_cell, **vars(reading))
    for choice in reviews.choices:
        tell_choice(choice)
    return reviews


def tell_choice(choice: str) -> None:
    typer.echo(f"Reading {printable(_COPIES.sub('', choice))}", err=True)


def file_or_review(argument: str) -> Path | str:
    """The file that an argument names, or else the review that it is."""
    # Unlike Path.exists, this takes a review that is too long to be a file's name.
    if argument == str(STANDARD_INPUT) or os.path.exists(argument):  # noqa: PTH110
        return Path(argument)
    if _FILE_NAME.search(argument):
        raise InputError(
            f"There is no file {argument!r}. If that is a review, put --text before it."
        )
    return argument


@contextmanager
def rereadable(sources: Sequence[Path | str], *, output: Path | None) -> Iterator[list[Path | str]]:
    """The sources, with standard input and any other pipe copied to a temporary file.

    None of them may be the `output`, even by way of `< file`.
    """
    if output:
        if output.is_dir():
            raise InputError(f"--output {output} is a folder. Give the name of a file.")
        files = (Path("/dev/stdin") if s == STANDARD_INPUT else s for s in sources)
        refuse_overwrite(output, (file for file in files if isinstance(file, Path)))
    with TemporaryDirectory(prefix=_COPY_PREFIX) as folder:

        def as_file(source: Path | str) -> Path | str:
            if source == STANDARD_INPUT:
                with (copy := Path(folder, "stdin")).open("ab") as file:
                    shutil.copyfileobj(sys.stdin.buffer, file)
                return copy
            if isinstance(source, str) or source.is_file():
                return source
            if not source.exists() or source.is_dir():
                raise InputError(f"There is no file {str(source)!r}.")
            with source.open("rb") as pipe, (copy := Path(folder, source.name)).open("wb") as file:
                shutil.copyfileobj(pipe, file)
            return copy

        try:
            yield [as_file(source) for source in sources]
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from error
