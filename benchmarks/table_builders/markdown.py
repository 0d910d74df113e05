"""Markdown tables and the numbers in them. A figure that was not measured is a dash."""

from collections.abc import Iterable
from typing import Any

DASH = "–"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A row with nothing but dashes after its label is left out."""
    header = list(header)
    kept = [row for row in map(list, rows) if set(row[1:]) != {DASH}]
    lines = [f"| {' | '.join(row)} |".replace("|  |", "| |") for row in [header, *kept]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def number(value: float | None, digits: int = 1, unit: str = "") -> str:
    return DASH if value is None else f"{value:,.{digits}f}{unit}"


def whole(value: float | None, unit: str = "") -> str:
    return number(value, 0, unit)


def percent(part: float | None, total: float = 1) -> str:
    return number(None if part is None else 100 * part / total, 1, "%")


def interval(score: dict[str, Any] | None) -> str:
    """A `value` with the `low` and `high` ends of its confidence interval."""
    return f"{score['value']:.1f} ({score['low']:.1f}–{score['high']:.1f})" if score else DASH


def value_range(values: Iterable[float]) -> str:
    """The smallest and the largest, as whole numbers."""
    ends = sorted({round(value) for value in values})
    return " to ".join(map(whole, dict.fromkeys(ends[:1] + ends[-1:]))) or DASH
