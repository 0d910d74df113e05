"""F1 before and after fine-tuning, and whether the difference is more than chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..evaluation.aspects import Results
from ..evaluation.intervals import Interval, mean_interval
from ..evaluation.matching import TASKS

OWN, GENERAL = "Your held-out texts", "General reviews"


class ScoreChange(NamedTuple):
    """One task's F1 on one set of texts, in percent.

    texts: `OWN` or `GENERAL`.
    size: How many of them have labels for the task.
    task: A key of `TASKS`.
    change: `after` less `before`, with its 95% interval.
    """

    texts: str
    size: int
    task: str
    before: float
    after: float
    change: Interval


def compare_results(
    texts: str, before: Results, after: Results, *, categories: bool
) -> list[ScoreChange]:
    """A row for each task that at least two of the texts have labels for.

    categories: Whether the texts' categories are ones that the pipeline gives.
    """
    rows = []
    for name in ("terms", "aspects", "triplets") if categories else ("terms", "aspects"):
        old, new = _counts(name, before), _counts(name, after)
        if len(old) > 1 and old[:, [0, 2]].any():
            first, second = _pseudo_values(old), _pseudo_values(new)
            scores = round(float(first.mean()), 1), round(float(second.mean()), 1)
            change = mean_interval(second - first)
            change["low"], change["high"] = max(change["low"], -100), min(change["high"], 100)
            rows.append(ScoreChange(texts, len(old), name, *scores, change))
    return rows


def conclude(rows: Sequence[ScoreChange]) -> str:
    """What the table means: a gain is judged by the fullest task, and a loss by any."""
    own = next((row for row in reversed(rows) if row.texts == OWN), None)
    if not own:
        verdict = "The held-out texts have too few labels to tell whether the result is better."
    elif own.after <= own.before:
        verdict = "The result is no better on your held-out texts: keep the starting pipeline."
    elif own.change["low"] <= 0:
        verdict = (
            f"The result scores higher on your {own.size} held-out texts, but that may be "
            "chance. More labels would tell."
        )
    else:
        verdict = "The result is better on your held-out texts."
    if any(row.change["high"] < 0 for row in rows if row.texts == GENERAL):
        return f"{verdict} It is worse on general reviews."
    return f"{verdict} It shows no clear loss on general reviews."


def triplet_f1(results: Results) -> float:
    """F1 on term, category and polarity, in percent."""
    counts = _counts("triplets", results)
    return float(_pseudo_values(counts).mean()) if counts.any() else 0.0


def _counts(name: str, results: Results) -> np.ndarray:
    """(texts, 3) True positives, false positives and false negatives.

    Where a text does not list its implicit aspects, only those with a term count.
    """
    task, counts = TASKS[name], []
    for review, predicted in results:
        if "terms" in review.complete:
            implicit = "implicit" in review.complete
            found, gold = (
                task.keys(aspect for aspect in own if implicit or aspect["term"])
                for own in (predicted, review.aspects)
            )
            counts.append((len(found & gold), len(found - gold), len(gold - found)))
    return np.array(counts).reshape(-1, 3)


def _pseudo_values(counts: np.ndarray) -> np.ndarray:
    """A value for each text, whose mean is F1 and varies as F1 does (the delta method)."""
    right, total = 2 * counts[:, 0], counts @ [2, 1, 1]
    f1 = right.sum() / total.sum()
    return 100 * (f1 + (right - f1 * total) / total.mean())
