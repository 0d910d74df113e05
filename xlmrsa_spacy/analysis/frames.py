"""Results as a pandas or polars DataFrame, whose schema does not depend on what was found."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError, require_extra
from ..extensions import register_extensions
from ..io.rows import Place
from ..io.versions import VERSION_COLUMN
from .results import Request, Result, analyze_texts, doc_result
from .schema import ASPECT_COLUMNS, Entry, aspect_rows

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_POSITION = "doc"
_TYPES = {
    name: kind
    for name, kind in ASPECT_COLUMNS.items()
    if name not in ("review_number", VERSION_COLUMN)
}
_PANDAS_TYPES = {int: "Int64", float: "float64", str: "string"}


def analyze_series(
    texts: pd.Series | pl.Series, nlp: Language, *, culture: pd.Series | pl.Series | None = None
) -> Any:
    """A DataFrame of the Series' own library: a row for each aspect, or one for a text with none.

    A missing text has one row, with no result. With pandas, the rows have the index of `texts`;
    with polars, the column `doc` holds the position of each row's text.

    culture: Each text's cultural context, from the same DataFrame.
    """
    cells = _cells(texts, "texts")
    cultures = [None] * len(cells) if culture is None else _cells(culture, "culture")
    if len(cultures) != len(cells):
        raise InputError(f"culture has {len(cultures):,} values for {len(cells):,} texts.")
    index = getattr(texts, "index", None)
    if index is not None:
        _require_unique(index)
        if not index.equals(getattr(culture, "index", index)):
            raise InputError("culture has another index than texts. Take both from one DataFrame.")
    requests = (Request(text or "", own) for text, own in zip(cells, cultures, strict=True))
    columns = _columns(zip(cells, analyze_texts(nlp, requests), strict=True))
    return _polars_frame(columns) if index is None else _pandas_frame(columns, index)


def to_dataframe(docs: Iterable[Doc], *, index: Iterable[Hashable] | None = None) -> pd.DataFrame:
    """A row for each aspect, and one with no aspect for a Doc that has none.

    index: A label for each Doc, such as the index of the DataFrame that the texts came from,
        which `join` then needs. By default, the position of the Doc in `docs`.
    """
    require_extra("data", "pandas", feature="to_dataframe")
    import pandas as pd

    register_extensions()
    columns = _columns((doc.text, doc_result(doc)) for doc in docs)
    count = len(set(columns[_POSITION]))
    if index is None:
        index = pd.RangeIndex(count, name=_POSITION)
    labels = index if isinstance(index, pd.Index) else pd.Index(list(index))
    if len(labels) != count:
        raise InputError(f"index has {len(labels):,} labels for {count:,} Docs. Give one for each.")
    _require_unique(labels)
    return _pandas_frame(columns, labels)


def _cells(series: Any, name: str) -> list[str | None]:
    """A Series' values as text, or None where missing. Neither library is imported for this."""
    kinds = type(series).__mro__
    libraries = {kind.__module__.partition(".")[0] for kind in kinds if kind.__name__ == "Series"}
    if not libraries & {"pandas", "polars"}:
        raise InputError(
            f"{name} is of the type {kinds[0].__name__}. Give one column of a pandas or polars "
            'DataFrame, such as reviews["text"].'
        )
    if "pandas" in libraries:
        missing = series.isna().to_list()
    else:
        missing = (series.fill_nan(None) if series.dtype.is_float() else series).is_null().to_list()
    return [None if no else str(cell) for cell, no in zip(series.to_list(), missing, strict=True)]


def _require_unique(index: Any) -> None:
    if not index.is_unique:
        raise InputError(
            "index repeats a label, so a join would mix up reviews. Call reset_index() first."
        )


def _columns(results: Iterable[tuple[str | None, Result]]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {name: [] for name in (_POSITION, *_TYPES)}
    for position, (text, result) in enumerate(results):
        for values in aspect_rows([(Entry(Place("row", 1), {}, text or ""), result)], ()):
            row = dict(zip(ASPECT_COLUMNS, values, strict=True), **{_POSITION: position})
            if text is None:
                row["text"] = None
            for name, column in columns.items():
                column.append(row[name])
    return columns


def _pandas_frame(columns: dict[str, list[Any]], index: Any) -> pd.DataFrame:
    import pandas as pd

    arrays = {name: pd.array(columns[name], _PANDAS_TYPES[kind]) for name, kind in _TYPES.items()}
    return pd.DataFrame(arrays, index=index.take(columns[_POSITION]))


def _polars_frame(columns: dict[str, list[Any]]) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(columns, schema={_POSITION: pl.get_index_type(), **_TYPES})
