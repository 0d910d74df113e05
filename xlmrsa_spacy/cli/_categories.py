"""The options that replace a pipeline's categories."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..io.categories import check_categories, read_categories, read_lists
from ..loading import check_pipeline
from ..pipeline.rules import check_terms

_FILE_NAME = re.compile(r"\.(?:toml|txt|json|ya?ml|csv|xlsx?)\Z", re.I)

CategoriesOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES|FILE", help="Custom categories: comma-separated names, or a TOML file."
    ),
]
TermsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="TOML file of terms by category. Only these are rated."),
]


def own_categories(pipeline: str, categories: str | None, terms: Path | None) -> dict[str, Any]:
    """The options as keyword arguments of `load`. It is empty if neither was given."""
    check_pipeline(pipeline, categories=categories, terms=terms)
    if terms is not None:
        lists = read_lists(terms)
        try:
            return {"terms": check_terms(lists)}
        except InputError as error:
            raise InputError(f"{terms}: {error}") from error
    if categories is None:
        return {}
    # Unlike Path.is_file, this takes a list that is too long to be a file's name.
    if os.path.isfile(categories) or _FILE_NAME.search(categories):  # noqa: PTH113
        return {"categories": read_categories(Path(categories))}
    names = filter(None, map(str.strip, re.split("[,，、،]", categories)))
    return {"categories": check_categories(names, expected="Give names such as login,ads.")}
