"""Each review's month and rating, read before any is analysed so that a fault shows at once."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..analysis.schema import Entry
from ..errors import InputError
from ..io.rows import Place, filled, find_cell
from ..ratings import SentimentMap
from .dates import ORDERS, Month, Order, first_day, read_month, stray_months

# In months.
_SCATTERED = 120
_STRAYS_NAMED = 5


class Column[Value](NamedTuple):
    """A value or None for each review, and what the reader should know of those left out."""

    values: list[Value | None]
    note: str | None


def read_months(entries: Iterable[Entry], column: str, *, order: Order | None) -> Column[Month]:
    """Whether 03/04 is in March or April is settled by `order`, or else by the other dates."""
    readings, unread, places = [], [], []
    # The first date that each set of orders can read, and the first that they read differently.
    examples: dict[frozenset[Order], str] = {}
    doubts: dict[frozenset[Order], str] = {}
    for entry in entries:
        cell = find_cell(entry.cells, column)
        readings.append(months := read_month(cell))
        places.append(entry.place)
        if months:
            examples.setdefault(frozenset(months), _example(entry, cell))
        elif filled([cell]):
            unread.append((entry, cell))
        for first, second in combinations(months, 2):
            if months[first] != months[second]:
                doubts.setdefault(frozenset((first, second)), _example(entry, cell))
    if len(unread) >= sum(map(bool, readings)):
        raise InputError(
            f"{_example(*unread[0]) if unread else f'The column {column!r}'} holds no date. "
            "Expected one such as 2026-04-25, 25/04/2026 or April 2026 in --date-column."
        )
    orders = [o for o in ([order] if order else ORDERS) if all(o in own for own in examples)]
    if not orders:
        evidence = "; ".join(
            f"{example} is {' or '.join(sorted(own))}"
            for own, example in examples.items()
            if len(own) < len(ORDERS)
        )
        raise InputError(f"{evidence}. All dates must be in one order, that of any --date-order.")
    orders = _plausible(orders, readings)
    for pair, doubt in doubts.items():
        if pair <= set(orders):
            raise InputError(
                f"{doubt} could be either of two months. Give --date-order {' or '.join(orders)}."
            )
    values = [months.get(orders[0]) for months in readings]
    return _without_strays(values, places, _note("date", values, [e.place for e, _ in unread]))


def _without_strays(
    months: list[Month | None], places: list[Place], note: str | None
) -> Column[Month]:
    stray = stray_months(filter(None, months))
    named = [
        f"{first_day(month):%B %Y} in {place}"
        for month, place in zip(months, places, strict=True)
        if month and month in stray
    ]
    if named:
        more = "; and others" if len(named) > _STRAYS_NAMED else ""
        note = (
            f"{note or ''} Rows left out of the trend because their dates are far from the rest: "
            f"{len(named):,} ({'; '.join(named[:_STRAYS_NAMED])}{more})."
        ).lstrip()
    return Column([None if month in stray else month for month in months], note)


def _plausible(orders: list[Order], readings: list[dict[Order, Month]]) -> list[Order]:
    """Days taken for years scatter the dates over decades."""
    columns = {order: [months[order] for months in readings if months] for order in orders}
    spans = {order: max(months) - min(months) for order, months in columns.items()}
    longest = max(_SCATTERED, 2 * min(spans.values()))
    return [order for order in orders if spans[order] <= longest]


def read_ratings(entries: Iterable[Entry], column: str, *, scale: Sequence[float]) -> Column[float]:
    """In points of the scale."""
    values, note = read_polarities(entries, column, scale=scale)
    worst, best = scale
    return Column([v if v is None else worst + (v + 1) / 2 * (best - worst) for v in values], note)


def read_polarities(
    entries: Iterable[Entry], column: str, *, scale: Sequence[float]
) -> Column[float]:
    """Each rating from -1 to 1. A cell with no number, such as "n/a", is left out."""
    ratings = SentimentMap(scale=scale)
    values: list[float | None] = []
    unread = []
    for entry in entries:
        cell = find_cell(entry.cells, column)
        try:
            values.append(ratings.polarity_if_rated(cell))
        except InputError as error:
            # A row of totals has no review.
            if entry.text:
                raise InputError(f"{entry.place}: {error} The option is --scale.") from error
            values.append(None)
        if values[-1] is None and filled([cell]):
            unread.append(entry.place)
    if values.count(None) == len(values):
        raise InputError(f"--rating-column is {column!r}, which holds no rating.")
    return Column(values, _note("rating", values, unread))


def _example(entry: Entry, cell: Any) -> str:
    return f"{entry.place}: {str(cell)[:60]!r}"


def _note(what: str, values: list[Any], unread: list[Place]) -> str | None:
    """It goes on the page, so it names places and quotes no cell."""
    if not (missing := values.count(None)):
        return None
    example = f" The first that could not be read is in {unread[0]}." if unread else ""
    return f"Rows with no {what}: {missing:,}.{example}"
