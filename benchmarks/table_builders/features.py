"""Custom categories, disliked columns, the report's trends and the culture features."""

from .accuracy import LANGUAGES
from .markdown import number, percent, table, whole
from .results import Results, lookup

SCHEMES = {
    "en-fabsa": "FABSA: English apps and services",
    "vi-visd4sa": "ViSD4SA: Vietnamese phones",
    "id-hoasa": "HoASA: Indonesian hotels",
    "id-casa": "CASA: Indonesian cars",
    "nl-phones": "SemEval-2016: Dutch phones",
}
SCHEME_COLUMNS = {
    "texts": "Texts",
    "silent": "No aspect",
    "names": "Names",
    "examples": "Five examples each",
    "embedding_names": "Baseline, names",
    "embedding_examples": "Baseline, examples",
}
CELL_KINDS = {"complaint": "A complaint", "none": '"Nothing"', "praise": "Praise"}
SHIFT_MODELS = {
    "majority": "Majority class",
    "no_context": "Head without contexts",
    "context": "Head with countries",
}
# Polarity runs from -1 to 1, and the hotel's ratings from 1 to 10.
RATING_POINTS = 4.5


def category_summary(results: Results) -> str:
    means = results("categories", "mean")
    rows = [
        [label, *(whole(means.get(prefix + given), "%") for given in ("names", "examples"))]
        for label, prefix in [("`small`", ""), ("Sentence embeddings", "embedding_")]
    ]
    return table(["Top-1 accuracy", "Names only", "Five examples each"], rows)


def category_schemes(results: Results) -> str:
    schemes = results("categories", "schemes") | {"Mean": results("categories", "mean")}
    rows = [
        [SCHEMES.get(name, name), *(whole(own.get(key)) for key in SCHEME_COLUMNS)]
        for name, own in schemes.items()
    ]
    return table(["Scheme", *SCHEME_COLUMNS.values()], rows)


def category_details(results: Results) -> str:
    count = whole(results("categories", "speed", "categories"))
    paths = {
        "Aspects that become `other` when their category is unlisted": "mean.names_left_out_other",
        "Aspects that become `other` when it is listed": "mean.names_listed_other",
        f"Throughput lost with {count} categories": "speed.cost_percent",
        "Recall of the breakfast topic": "breakfast.recall",
        "Precision of the breakfast topic": "breakfast.precision",
    }
    rows = [[k, number(results("categories", *path.split(".")))] for k, path in paths.items()]
    return table(["Measure", "Percent"], rows)


def dislikes(results: Results) -> str:
    outcomes = "negative", "positive", "neutral", "nothing"
    rows = []
    for name, own in results("dislikes").items():
        kind, code = name.split(", ")
        cells = [whole(own["cells"]), *(percent(own[outcome]) for outcome in outcomes)]
        rows.append([CELL_KINDS[kind], LANGUAGES.get(code, "All"), *cells])
    return table(["Cell", "Language", "Cells", "Negative", "Positive", "Neutral", "None"], rows)


def trends(results: Results) -> str:
    own = results("trends")
    runs, rise = own["runs"], own["rise"]
    unchanged = [
        [whole(row["groups"]), whole(row["reviews_a_month"]), percent(row["false_alarms"], runs)]
        for row in own["unchanged"]
    ]
    risen = [
        [whole(row["groups"]), whole(row["months"]), percent(row["found"], runs)]
        for row in own["risen"]
    ]
    return "\n\n".join(
        [
            f"With no real change, over {own['subjects']} categories and {runs} runs a setting:",
            table(["Groups", "Reviews a month in each", "Runs with a false alarm"], unchanged),
            f"With a rise from {rise['from']:.0%} to {rise['to']:.0%} in one group,"
            f" at {rise['reviews_a_month']} reviews a month:",
            table(["Groups", "Months since the rise", "Runs that found it"], risen),
        ]
    )


def report_opening(results: Results) -> str:
    steps = {"open": "to open", "first_list": "for the first list", "first_search": "for a search"}
    own = results("report_opening")
    times = (f"{number(own[step]['seconds'])} s {words}" for step, words in steps.items())
    return f"It takes {', '.join(times)}, on an {own['processor']}."


def culture_shift(results: Results) -> str:
    own = results("culture_shift")
    digits = {"accuracy": 1, "f1": 1, "roc_auc": 1, "log_loss": 3}
    rows = [
        [label, *(number(lookup(own, "held_out", name, k), d) for k, d in digits.items())]
        for name, label in SHIFT_MODELS.items()
    ]
    shares = ", ".join(f"{n / own['reviews']:.0%} {shift}" for shift, n in own["shifts"].items())
    kept = sum(context["kept"] for context in own["contexts"].values())
    return "\n\n".join(
        [
            f"{own['reviews']:,} reviews: {shares}.",
            table(["Five-fold, held out", "Accuracy", "Macro F1", "ROC-AUC", "Log loss"], rows),
            f"Countries whose gain is reliable: {kept} of {len(own['contexts'])}.",
        ]
    )


def group_differences(results: Results) -> str:
    own = results("groups")
    within = "shuffles_within_languages_with_a_difference"
    counts = {
        "Comparisons": own["comparisons"],
        "Reliable differences": len(own["differences"]),
        "Differences that may be due to language": len(own["may_be_language"]),
        "Runs with the countries shuffled": own["shuffles"],
        "Of those, runs with a false alarm": own["shuffles_with_a_difference"],
        "The same, shuffled within each language": own[within],
        "The same, without the language check": own[f"{within}_if_unchecked"],
    }
    return table(["", "Count"], [[label, whole(count)] for label, count in counts.items()])


def group_gaps(results: Results) -> str:
    def gap(mean: dict) -> str:
        value, low, high = (f"{RATING_POINTS * mean[key]:+.2f}" for key in ("value", "low", "high"))
        return f"{value} ({low} to {high})"

    rows = [
        [country, whole(own["reviews"]), gap(own["mean"]), "Yes" if own["differs"] else "No"]
        for country, own in results("groups", "gaps").items()
    ]
    return table(["Country", "Reviews", "Mean gap, in points of 10", "Differs"], rows)


BUILDERS = (
    category_summary,
    category_schemes,
    category_details,
    dislikes,
    trends,
    report_opening,
    culture_shift,
    group_differences,
    group_gaps,
)
