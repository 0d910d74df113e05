"""`xlmrsa groups`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.inputs import with_results
from ..analysis.results import Result, analyze_texts
from ..analysis.schema import Entry
from ..evaluation.groups import (
    MIN_REVIEWS,
    VERDICTS,
    Comparison,
    Difference,
    Distribution,
    Divergence,
    Gap,
    compare_groups,
    differences,
)
from ..evaluation.intervals import ERROR_RATE
from ..io.review_table import Reading
from ..loading import DEFAULT_PIPELINE
from ..ratings import FIVE_STARS, SentimentMap
from ._categories import CategoriesOption, TermsOption, own_categories
from ._earlier import json_with
from ._options import CPU, GpuId, Pipeline, load_on_device
from ._outputs import Force, check_output, refuse_overwrite
from ._rated import ContextColumn, RatingColumn, Scale, rated_entries
from ._results import JsonOutput, format_interval, show_table, write_json
from ._reviews import (
    reads_tables,
)


@reads_tables
def groups(
    files: Annotated[
        list[Path], typer.Argument(help="Reviews, or the output of `xlmrsa analyze`.")
    ],
    context_column: ContextColumn = None,
    rating_column: RatingColumn = None,
    scale: Scale = FIVE_STARS,
    min_reviews: Annotated[int, typer.Option(help="Minimum group size for a test.")] = MIN_REVIEWS,
    error_rate: Annotated[
        float,
        typer.Option(help="Family-wise error rate: the chance of any false finding."),
    ] = ERROR_RATE,
    categories: CategoriesOption = None,
    terms: TermsOption = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    output: JsonOutput = None,
    gpu_id: GpuId = CPU,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Test whether groups of reviewers differ in sentiment, or in how they rate."""
    from ..culture.comparison import is_language, observe_results

    refuse_overwrite(output, files)
    check_output(output, json_with("groups", "pairs"), force=force)
    own = own_categories(pipeline, categories, terms)
    rated = rated_entries(files, reading, rating_column, context_column, scale)
    if context_column and (blank := sum(not review.culture for _, review in rated)):
        typer.echo(f"{blank:>7,}  review with a blank {context_column!r} left out", err=True)
        rated = [(entry, review) for entry, review in rated if review.culture]
    entries, reviews = zip(*rated, strict=True)
    results = None if own else _saved_results(entries, with_scores=bool(rating_column))
    if results is None:
        analyzer = partial(
            analyze_texts, load_on_device(pipeline, gpu_id, own), culture_shift=False
        )
        results = [r for _, r in with_results(entries, analyzer, context_column=context_column)]
    observations = observe_results(reviews, results)
    if rating_column and all(seen.gap is None for seen in observations):
        typer.echo(
            f"Rating gaps take {MIN_REVIEWS} rated reviews, in two groups or more.", err=True
        )
    comparison = compare_groups(observations, min_reviews=min_reviews, error_rate=error_rate)
    write_json(comparison, output)
    points = SentimentMap(scale=scale).points
    _show_conclusion(comparison, points, by_language=all(map(is_language, comparison["groups"])))
    _show_details(comparison, points)


def _saved_results(entries: Sequence[Entry], *, with_scores: bool) -> list[Result] | None:
    """None if the reviews must be analysed."""
    results = [entry.result for entry in entries if entry.result]
    if len(results) < len(entries):
        return None
    verdicts = (result["overall_sentiment"] for result in results)
    if with_scores and any(verdict and not verdict["scores"] for verdict in verdicts):
        typer.echo(
            "Analysing again: rating gaps need probabilities, which a table lacks.", err=True
        )
        return None
    return results


def _show_conclusion(comparison: Comparison, points: float, *, by_language: bool) -> None:
    if not comparison["comparisons"]:
        print("Nothing was tested: that takes enough reviews in a group, and as many outside it.")
        return
    found, doubtful = differences(comparison), differences(comparison, may_be_language=True)
    if not found:
        print("No reliable difference.")
    for title, listed in ("Reliable differences", found), ("May be due to language", doubtful):
        rows = (
            [d.group, d.other or "the rest", d.subject, _how(comparison, d, points)] for d in listed
        )
        show_table(title, ["Group", "From", "In", "How"], rows)
    if doubtful:
        print(
            "The model finds fewer opinions in some languages. What may be due to language does "
            "not show among reviews in the same language, or too few reviews share one."
        )
    if found and by_language:
        print(
            "These groups are languages, and the model finds fewer opinions in some. A difference "
            "may be the model's, not the reviewers'."
        )
    if any(difference.subject == "gap" for difference in found):
        print("Better stays alone can raise a group's gap, and worse ones lower it.")
    print(
        f"Corrected for {comparison['comparisons']} comparisons: if the groups were alike, the "
        f"chance of any reliable difference would be at most {100 * comparison['error_rate']:g}%.\n"
    )


def _how(comparison: Comparison, difference: Difference, points: float) -> str:
    """The gap, or the verdict whose shares are furthest apart."""
    groups, (name, other, subject) = comparison["groups"], difference
    if subject == "gap" and (gap := groups[name]["gap"]) and (excess := gap["versus_others"]):
        side = "higher" if excess["value"] > 0 else "lower"
        return f"{abs(excess['value']) * points:.2f} points {side} for such words"
    own, others = Counter[str](), Counter[str]()
    for key, group in groups.items():
        found = group["overall"] if subject == "overall" else group["categories"].get(subject)
        if found and (key == name or other in (None, key)):
            (own if key == name else others).update(found["counts"])
    shares = {v: (own[v] / own.total(), others[v] / others.total()) for v in VERDICTS}
    verdict = max(shares, key=lambda v: round(abs(shares[v][0] - shares[v][1]), 9))
    return f"{shares[verdict][0]:.0%} {verdict}, against {shares[verdict][1]:.0%}"


def _show_details(comparison: Comparison, points: float) -> None:
    large = {name: group for name, group in comparison["groups"].items() if not group["too_small"]}
    subjects = sorted({category for group in large.values() for category in group["categories"]})
    for subject in None, *subjects:
        distributions = {
            name: group["categories"].get(subject) if subject else group["overall"]
            for name, group in large.items()
        }
        rows = [[name, *_distribution_cells(d)] for name, d in distributions.items() if d]
        if any(d and not d["too_small"] for d in distributions.values()):
            header = ["Group", "Reviews", *map(str.title, VERDICTS), "JSD", "p", "Against the rest"]
            show_table(f"Verdicts on {subject or 'the whole review'}, in percent", header, rows)
    show_table(
        "Rating less words, in points of the scale",
        ["Group", "Reviews", "Mean gap", "Less the rest's", "Against the rest"],
        _gap_rows(comparison, points),
    )
    show_table(
        "Pairs whose overall verdicts differ",
        ["Group", "Group", "JSD", "p"],
        ([*p["groups"], *_divergence_cells(p)] for p in comparison["pairs"] if p["differs"]),
    )
    small = [
        f"{name} ({g['reviews']})" for name, g in comparison["groups"].items() if g["too_small"]
    ]
    show_table(None, ["Too small to compare"], [[", ".join(small)]] if small else [])


def _distribution_cells(distribution: Distribution) -> list[object]:
    shares, test = distribution["shares"], distribution["versus_others"]
    cells = [f"{100 * shares[v]['value']:.0f}" if v in shares else "" for v in VERDICTS]
    if test is None:
        return [distribution["reviews"], *cells, "", "", "too small"]
    verdict = "differs" if test["differs"] else _why_not(test)
    return [distribution["reviews"], *cells, *_divergence_cells(test), verdict]


def _why_not(test: Divergence | Gap) -> str:
    return "may be due to language" if test["may_be_language"] else "no reliable difference"


def _divergence_cells(test: Divergence) -> list[str]:
    return [f"{test['jsd']:.3f}", f"{test['p']:.3f}"]


def _gap_rows(comparison: Comparison, points: float) -> Iterator[list[object]]:
    for name, group in comparison["groups"].items():
        if (gap := group["gap"]) and not group["too_small"]:
            excess = gap["versus_others"]
            verdict = _why_not(gap) if excess else "too small"
            if excess and gap["differs"]:
                side = "higher" if excess["value"] > 0 else "lower"
                verdict = f"rates {side} than others who write such words"
            intervals = (format_interval(i, unit=points) for i in (gap["mean"], excess))
            yield [name, gap["reviews"], *intervals, verdict]
