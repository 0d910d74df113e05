"""Arrow types for the records and for users' columns, so that every batch has the same schema."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow as pa
import pyarrow.parquet as pq

from ..io.versions import VERSION_COLUMN
from .schema import LongInteger, own_column_names

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def arrow_type(hint: Any) -> pa.DataType:
    """The type of a scalar, list, dict or TypedDict. Any Arrow type may be null."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return arrow_type(next(argument for argument in arguments if argument is not NoneType))
    if origin is Literal:
        return _SCALARS[type(arguments[0])]
    if origin is list:
        return pa.list_(arrow_type(arguments[0]))
    if origin is dict:
        return pa.map_(*map(arrow_type, arguments))
    if is_typeddict(hint):
        return pa.struct({name: arrow_type(field) for name, field in get_type_hints(hint).items()})
    return _SCALARS[hint]


def own_types(
    columns: Mapping[str, Mapping[type, Any]], files: Sequence[Path]
) -> list[pa.DataType]:
    """The type of each of the user's columns, given one value of every kind that it holds.

    If the `files` are all Parquet, a column has the type that they agree on.
    """
    schemas = _schemas(files)
    types = []
    for name, renamed in own_column_names(columns).items():
        declared = set()
        for schema in schemas:
            # In saved results, the user's `score` is `input_score`.
            saved_as = renamed if {VERSION_COLUMN, renamed} <= set(schema.names) else name
            declared |= {field.type for field in schema if field.name == saved_as}
        types.append(_own_type(columns[name], declared))
    return types


def _schemas(files: Sequence[Path]) -> list[pa.Schema]:
    try:
        return [pq.read_schema(file) for file in files]
    except pa.ArrowInvalid:
        return []


def _own_type(examples: Mapping[type, Any], declared: set[pa.DataType]) -> pa.DataType:
    """With no declared type, a column of one kind of number or date keeps it. Others are text."""
    if len(declared) == 1:
        [kind] = declared
        with suppress(pa.ArrowException):
            # A row group's dictionary may outgrow the index type of the source's.
            plain = kind.value_type if pa.types.is_dictionary(kind) else kind
            return pa.array(list(examples.values()), plain).type
    kinds = set(examples) - {NoneType}
    numbers = kinds <= {int, float} or kinds <= {int, LongInteger}
    if kinds and (numbers or kinds in ({bool}, {date}, {datetime})):
        return pa.array(examples.values()).type
    return pa.string()
