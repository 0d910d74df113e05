"""From a tally to what each part of the page shows."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ..evaluation.groups import MIN_REVIEWS, Distribution, Observation, compare_groups
from ..evaluation.intervals import Interval, mean_interval, proportion_interval
from .dates import Month
from .tally import LANGUAGE, Coverage, Figure, Slice, Subject, Tally, merge_slices

# The largest groups are shown even if they are too small to compare.
_FEWEST_GROUPS, _MOST_GROUPS = 12, 100
# No group has this as its key or its name, since theirs are trimmed.
_OTHER_GROUPS = " others"


class Share(NamedTuple):
    """The reviews of a slice that fault a subject. `differs` from the rest is 1, -1 or 0.

    may_be_language: It would differ so, but does not reliably among reviews in the same language.
    """

    figure: Figure
    interval: Interval
    differs: int = 0
    may_be_language: int = 0


class SliceRow(NamedTuple):
    """A month or a group."""

    name: str | Month
    reviews: Figure
    too_small: bool
    shares: dict[Subject, Share]
    rating: Interval | None
    verdicts: dict[str, Figure]

    @property
    def may_be_language(self) -> bool:
        return any(share.may_be_language for share in self.shares.values())


def ranked_categories(tally: Tally) -> list[str]:
    """The most faulted first, then the most praised."""
    names = sorted({name for name, _ in tally.figures if name})
    return sorted(
        names,
        key=lambda name: [-tally.figures[name, side].count for side in ("negative", "positive")],
    )


def coverage_rows(tally: Tally) -> list[tuple[str | None, Coverage]]:
    """Each language, the one with most unhappy reviews first, after None for all of several."""
    rows = sorted(tally.coverage.items(), key=lambda item: -item[1].unhappy.count)
    total = Coverage(
        Figure(sum(own.unhappy.count for _, own in rows), {"only": "unhappy"}),
        Figure(sum(own.unexplained.count for _, own in rows), {"only": "unexplained"}),
    )
    return [(None, total), *rows] if len(rows) > 1 else [*rows]


def split_groups(groups: dict[str, Slice]) -> tuple[list[Slice], list[Slice]]:
    """Those that get a row each and those that share one, both with the largest first."""
    ranked = sorted(groups.values(), key=lambda part: -part.reviews.count)
    large = sum(part.reviews.count >= MIN_REVIEWS for part in ranked)
    shown = min(max(large, _FEWEST_GROUPS), _MOST_GROUPS)
    shown += len(ranked) == shown + 1
    return ranked[:shown], ranked[shown:]


def group_rows(
    column: str, groups: dict[str, Slice], subjects: Sequence[Subject]
) -> list[SliceRow]:
    """The groups side by side, the most negative first, and then those too small to compare."""
    own, rest = split_groups(groups)
    shown = len(own)
    slices = [(part.name, part) for part in own]
    if rest:
        others = merge_slices(rest)
        for figure in others.reviews, *others.complaints.values(), *others.verdicts.values():
            figure.filters[f"by.{column}"] = _OTHER_GROUPS
        slices.append((f"{len(rest):,} others together", others))
    rows = [slice_row(name, part, subjects, comparisons=len(slices)) for name, part in slices]
    if len(slices) > 1:
        parts = [part for _, part in slices]
        observations = _observations(parts, subjects)
        # Groups that are languages cannot be compared within one.
        if column.casefold() == LANGUAGE:
            observations = (own._replace(language=None) for own in observations)
        compared = compare_groups(observations)["groups"]
        everyone = merge_slices(parts)
        for i, row in enumerate(rows):
            group = compared[str(i)]
            for subject in subjects:
                found = group["categories"][subject] if subject else group["overall"]
                usual = everyone.complaints[subject].count / everyone.reviews.count
                row.shares[subject] = _compared(row.shares[subject].figure, found, usual)
    rows[:shown] = sorted(
        rows[:shown], key=lambda row: 1 if row.too_small else -row.shares[None].interval["value"]
    )
    return rows


def slice_row(
    name: str | Month, part: Slice, subjects: Sequence[Subject], *, comparisons: int = 1
) -> SliceRow:
    size = part.reviews.count
    shares = {
        subject: Share(
            figure := part.complaints[subject],
            proportion_interval(figure.count, size, comparisons=comparisons),
        )
        for subject in subjects
    }
    rating = _rating(part.ratings, comparisons)
    return SliceRow(name, part.reviews, size < MIN_REVIEWS, shares, rating, part.verdicts)


def _rating(ratings: list[float], comparisons: int) -> Interval | None:
    """The mean. Too few ratings give no interval, so both ends are the mean itself."""
    if len(ratings) >= MIN_REVIEWS:
        return mean_interval(ratings, comparisons=comparisons)
    return {"value": (mean := fmean(ratings)), "low": mean, "high": mean} if ratings else None


def _observations(parts: list[Slice], subjects: Sequence[Subject]) -> Iterator[Observation]:
    """Each review either faults a subject or does not, so the test is of the share on the page."""
    for i, part in enumerate(parts):
        for (faulted, language), count in part.faults.items():
            verdicts = {s: "negative" if s in faulted else "neutral" for s in subjects}
            categories = {name: verdict for name, verdict in verdicts.items() if name}
            yield from [Observation(str(i), verdicts[None], categories, language=language)] * count


def _compared(figure: Figure, distribution: Distribution, usual: float) -> Share:
    interval, test = distribution["shares"]["negative"], distribution["versus_others"]
    direction = 1 if interval["value"] > usual else -1
    if not test:
        return Share(figure, interval)
    return Share(figure, interval, direction * test["differs"], direction * test["may_be_language"])
