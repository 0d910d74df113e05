"""Read back what `xlmrsa analyze` wrote."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from ..corpora.docbin import read_docs
from ..errors import InputError
from ..extensions import EXTENSIONS, register_extensions
from ..io.parts import PARTS_COLUMN, parse_parts
from ..io.reading import Table
from ..io.rows import Place, cell_text, column_key
from ..io.spreadsheets import unguard_formula
from ..io.versions import RESULTS_FORMAT, VERSION_COLUMN
from ..records import (
    SENTIMENTS,
    Aspect,
    OverallSentiment,
    opinion_offsets,
    place_aspect,
    polarity_score,
    sentence_offsets,
    term_offsets,
)
from ..text.tokenizer import encodable
from ..verdicts import category_verdicts
from .results import Result, doc_result
from .schema import (
    ADDED_IN,
    ASPECT_COLUMNS,
    OBJECT_KEYS,
    OWN_PREFIX,
    Entry,
)

CELLS_KEY = "xlmrsa_row"

_ASPECT_KEYS = tuple(Aspect.__annotations__)
_Placed = tuple[Place, dict[str, Any]]


def saved_entries(table: Table, *, nested: bool) -> Iterator[Entry]:
    """The reviews of a file with an object for each (`nested`), or with a row for each aspect."""
    rows = ((table.place(row), row.cells) for row in table)
    if nested:
        return (_entry(place, cells, cells.get("aspect_sentiment")) for place, cells in rows)
    if table.format == "csv":
        rows = ((place, _unguarded(cells)) for place, cells in rows)
    return _regrouped(rows)


def docbin_entries(path: Path) -> Iterator[Entry]:
    register_extensions()
    for number, doc in enumerate(read_docs(path, command="analyze"), start=1):
        cells = {**doc.user_data.get(CELLS_KEY, {}), "text": doc.text, **doc_result(doc)}
        yield _entry(Place(f"{path}, Doc", number), cells, cells["aspect_sentiment"])


def _unguarded(cells: dict[str, Any]) -> dict[str, str]:
    unguard = partial(unguard_formula, inner=cells.get(VERSION_COLUMN) != "1")
    return {unguard(name): unguard(cell or "") for name, cell in cells.items()}


def _regrouped(rows: Iterable[_Placed]) -> Iterator[Entry]:
    last = 0
    for number, group in groupby(rows, key=lambda row: cell_text(row[1].get("review_number"))):
        places, aspects = zip(*group, strict=True)
        if not number.isdecimal() or int(number) < last:
            raise InputError(
                f"{places[0]}: review_number is {number[:20]!r} after {last}. Sort the rows by "
                "that column, and give separate outputs as separate files."
            )
        # A long cell is in one row alone, which sorting may have moved.
        last, cells = int(number), max(aspects, key=lambda row: len(cell_text(row.get("text"))))
        found = [aspect for aspect in aspects if aspect.get("sentiment")]
        if found and not cells.get("text"):
            raise InputError(
                f"{places[0]}: review {last} has no text. A long review has it only in its first "
                "row, so keep that row."
            )
        yield _entry(places[0], cells, found, flat=True)


def _entry(place: Place, cells: dict[str, Any], aspects: Any, *, flat: bool = False) -> Entry:
    version = cell_text(cells.get(VERSION_COLUMN))
    if version not in map(str, range(1, RESULTS_FORMAT + 1)):
        raise InputError(
            f"{place}: {VERSION_COLUMN} is {version[:20]!r}, and this release reads up to "
            f"{RESULTS_FORMAT}. Give what `xlmrsa analyze` wrote; if a later release wrote it, "
            "upgrade."
        )
    text = encodable(cell_text(cells.get("text")))
    unknown = {name: None for name, since in ADDED_IN.items() if since > int(version)}
    ours: Collection[str] = ASPECT_COLUMNS.keys() - unknown if flat else OBJECT_KEYS
    try:
        lacking = dict.fromkeys(unknown.keys() & _ASPECT_KEYS)
        records = [_aspect(text, {**aspect, **lacking}, flat=flat) for aspect in aspects]
        result = _result({**cells, **unknown}, records, flat=flat)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{place}: the result is incomplete or was changed ({error!r:.100}). "
            "Analyse the reviews again."
        ) from error
    own = {_own_name(name, ours, cells): cell for name, cell in cells.items() if name not in ours}
    # A culture that came from the language is left to the pipeline.
    given = result["culture"] != f"lang:{result['detected_language']}"
    parts = parse_parts(cell_text(own.get(PARTS_COLUMN)))
    return Entry(place, own, text, result, parts, result["culture"] if given else None)


def _own_name(name: str, ours: Collection[str], names: Collection[str]) -> str:
    """Beside a user's `input_score`, it is `input_input_score` that was their `score`."""
    if not name.startswith(OWN_PREFIX) or OWN_PREFIX + name in names:
        return name
    bare = name.removeprefix(OWN_PREFIX)
    while bare.startswith(OWN_PREFIX) and bare in names:
        bare = bare.removeprefix(OWN_PREFIX)
    return bare if column_key(bare) in ours else name


def _result(cells: dict[str, Any], aspects: list[Aspect], *, flat: bool) -> Result:
    saved = dict.fromkeys(EXTENSIONS) if flat else {name: cells[name] for name in EXTENSIONS}
    checked = {
        "aspect_sentiment": aspects,
        "category_sentiment": category_verdicts(aspects),
        "overall_sentiment": _overall(cells, flat=flat),
        **_typed(cells, ("detected_language", "culture")),
    }
    return cast(Result, saved | checked)


def _overall(cells: dict[str, Any], *, flat: bool) -> OverallSentiment | None:
    """A row for each aspect does not keep the probability of each label."""
    if not (saved := cells["overall_sentiment"]):
        return None
    if flat:
        columns = _typed(cells, (name for name in ASPECT_COLUMNS if name.startswith("overall_")))
        saved = {name.removeprefix("overall_"): v for name, v in columns.items()} | {"scores": {}}
    checked = {"sentiment": cell_text(saved["sentiment"]), "confidence": float(saved["confidence"])}
    derived = {"score": polarity_score(dict(saved["scores"]))}
    return cast(OverallSentiment, derived | saved | checked)


def _aspect(text: str, saved: dict[str, Any], *, flat: bool) -> Aspect:
    aspect = cast(Aspect, ({} if flat else saved) | _typed(saved, _ASPECT_KEYS))
    if aspect["sentiment"] not in (*SENTIMENTS, None):
        raise ValueError(aspect["sentiment"])
    if None in (aspect["confidence"], *(sentence := sentence_offsets(aspect))):
        raise ValueError("a number is missing")
    term, opinion = term_offsets(aspect), opinion_offsets(aspect)
    return place_aspect(aspect, text, term=term, opinion=opinion, sentence=sentence)


def _typed(cells: dict[str, Any], columns: Iterable[str]) -> dict[str, Any]:
    return {name: _value(cells[name], ASPECT_COLUMNS[name]) for name in columns}


def _value(cell: Any, kind: type) -> Any:
    if cell in (None, ""):
        return None
    # A spreadsheet may have saved a number again, with a decimal comma.
    return cell_text(cell) if kind is str else kind(float(str(cell).replace(",", ".")))
