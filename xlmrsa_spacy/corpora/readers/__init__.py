"""A reader turns one file into reviews, and reports what it could not use.

It is a function in spaCy's `misc` registry. It takes a `CorpusFile` and its own keyword options,
and yields `Review`s, so another package can add a format through an entry point.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from spacy.util import registry

from ...errors import InputError
from ...gold import Review
from ...io.reading import Table, format_by_name
from ...io.rows import Header
from ...io.vocabulary import names_review
from ..annotation.exports import export_table
from ..report import CorpusFile
from .absita import read_absita
from .doccano import read_doccano
from .label_studio import read_label_studio
from .makeup import read_makeup
from .memd import read_memd
from .opener import read_opener
from .own_labels import read_own_labels
from .prodigy import read_prodigy
from .ratings import read_ratings
from .results import read_results
from .semeval import read_semeval
from .standoff import read_standoff
from .texts import read_texts
from .tokenized import read_acos, read_tuples, read_xabsa, tokenized_format

Reader = Callable[[CorpusFile], Iterator[Review]]

FORMATS: dict[str, Callable[..., Iterator[Review]]] = {
    "labels": read_own_labels,
    "results": read_results,
    "label-studio": read_label_studio,
    "doccano": read_doccano,
    "prodigy": read_prodigy,
    "semeval": read_semeval,
    "tuples": read_tuples,
    "acos": read_acos,
    "xabsa": read_xabsa,
    "opener": read_opener,
    "absita": read_absita,
    "ratings": read_ratings,
}
# These need other files or options, or serve one corpus, so they are meant for recipes.
RECIPE_FORMATS: dict[str, Callable[..., Iterator[Review]]] = {
    "standoff": read_standoff,
    "texts": read_texts,
    "memd": read_memd,
    "makeup": read_makeup,
}
# Their labels give a topic themselves, or have none.
OWN_FORMATS = ("labels", "standoff", "xlmrsa.LabelsReader.v1")
_LABEL_STUDIO_LISTS = {"annotations", "completions", "predictions"}
_DOCCANO_LISTS = {"label", "labels", "entities"}


def get_reader(name: str, **options: Any) -> Reader:
    """The reader of a format, or the one registered as `name`, with its options set."""
    formats = FORMATS | RECIPE_FORMATS
    if name not in formats and not registry.has("misc", name):
        raise InputError(
            f"The format {name!r} is unknown. Use one of {', '.join(FORMATS)}, "
            "or the registered name of a reader."
        )
    read = formats.get(name) or registry.get("misc", name)
    try:
        inspect.signature(read).bind(None, **options)
    except TypeError as error:
        raise InputError(f"The options of the format {name!r} are wrong: {error}.") from error
    return partial(read, **options)


def guess_format(file: CorpusFile) -> str:
    """Which of `FORMATS` a file has, by its name or else by its first line."""
    path = file.path
    kind = format_by_name(path)
    if path.suffix.lower() == ".zip":
        return "doccano"
    if name := _export_format(file):
        return name
    if kind not in (None, "csv", "tsv", "json"):
        return "labels"
    if ".xml" in path.name.lower():
        return "semeval"
    if kind == "json":
        return "opener" if any('"opinions"' in content for _, content in file.lines()) else "labels"
    lines = (content for _, content in file.lines() if content.strip())
    first = "".join(islice(lines, 1))
    if "cleanliness_presence" in first:
        return "absita"
    if name := tokenized_format(first):
        return name
    if (
        kind
        or Table(path, header=Header(likely=names_review), saved=file.reading.saved).format != "txt"
    ):
        return "labels"
    raise InputError(
        f"Cannot tell the format of {path}. Name it with --format: {', '.join(FORMATS)}."
    )


def _export_format(file: CorpusFile) -> str | None:
    """The tool that wrote a file, by the keys of its first record."""
    cells: dict[str, Any] = {}
    # The reader of the file's own format reports what is wrong with it.
    with suppress(InputError):
        cells = next((row.cells for row in export_table(file)), {})
    listed = {key for key, value in cells.items() if isinstance(value, list)}
    if "aspect_sentiment" in listed:
        return "results"
    if "aspects" in listed:
        return None
    is_task = isinstance(cells.get("data"), dict) and listed & _LABEL_STUDIO_LISTS
    if is_task or cells.keys() >= {"annotation_id", "lead_time"}:
        return "label-studio"
    if "answer" in cells and ("_input_hash" in cells or listed & {"spans", "accept"}):
        return "prodigy"
    is_own = not cells.keys().isdisjoint(("term", "sentiment", "overall", "opinions"))
    return "doccano" if listed & _DOCCANO_LISTS and ("Comments" in listed or not is_own) else None
