"""The accuracy of the bundled pipelines, and the README's summary."""

from statistics import mean

from .markdown import DASH, interval, number, table, value_range, whole
from .results import Results, lookup

FILES = {"small": "accuracy", "large": "accuracy_large"}
HEADLINE = "es", "fr", "nl", "ru"
SEMEVAL = "en", *HEADLINE, "tr", "ar"
# arXiv 2508.09515: term + polarity F1 of XLM-R base, supervised in each language.
PUBLISHED = {"es": 71.9, "fr": 67.4, "nl": 64.3, "ru": 64.9}
PUBLISHED_MEAN = 67.2
MEASURES = {
    "terms": "Term F1",
    "aspects": "Term + polarity F1",
    "triplets": "Term + category + polarity F1",
    "calibration_error": "Calibration error",
}
NATIVE = {
    "native-zh-zhang": "Chinese restaurants †",
    "native-dmaste-book": "English books †",
    "native-dmaste-grocery": "English groceries †",
    "native-dmaste-pet": "English pet supplies †",
    "native-dmaste-toy": "English toys †",
    "native-pl-hotels": "Polish hotels",
    "native-pl-products": "Polish products",
    "native-id-airy": "Indonesian hotels",
    "native-hi-phones": "Hindi phones",
    "native-ar-egyptian": "Egyptian Arabic products",
}
OTHER_SETS = {
    "Czech restaurants: term + polarity F1": ("czech", "aspects"),
    "ASTE 14res: term + opinion + polarity F1": ("aste-14res", "opinions"),
    "SemEval-2014 restaurants: polarity accuracy": ("semeval2014-restaurants", "polarity_accuracy"),
    "SemEval-2014 laptops: polarity accuracy": ("semeval2014-laptops", "polarity_accuracy"),
}
LANGUAGES = {"en": "English", "fr": "French", "ar": "Arabic", "de": "German", "es": "Spanish"}
LANGUAGES |= {"zh": "Chinese", "ja": "Japanese"}


def scores(results: Results, name: str, measure: str) -> list[str]:
    """One measure on one test set, for `small` and for `large`."""
    digits = 3 if measure == "calibration_error" else 1
    return [number(results(file, "sets", name, measure), digits) for file in FILES.values()]


def text_count(results: Results, name: str) -> str:
    counts = (results(file, "sets", name, "texts") for file in FILES.values())
    return whole(next(filter(None, counts), None))


def set_names(results: Results, prefix: str) -> list[str]:
    names = {name for file in FILES.values() for name in results(file, "sets")}
    return sorted(name for name in names if name.startswith(prefix))


def native_sets(results: Results) -> dict[str, str]:
    """The label of each native set that was scored. One that NATIVE lacks goes by its name."""
    names = set_names(results, "native-")
    return {name: NATIVE.get(name, name) for name in [*NATIVE, *names] if name in names}


def headline_f1(results: Results) -> list[str]:
    f1s = [
        [results(file, "sets", f"semeval2016-{code}", "aspects") for code in HEADLINE]
        for file in FILES.values()
    ]
    return [DASH if None in own else number(mean(own)) for own in f1s]


def speed_on_sentences(results: Results, name: str) -> dict | None:
    """From the headline run, or else from the peers' run if it had the same hardware."""
    headline, peers = results("speed"), results("speed", "peers")
    comparable = all(lookup(peers, key) == headline[key] for key in ("processor", "cores"))
    return headline["sentences"].get(name, lookup(peers, "systems", name) if comparable else None)


def summary(results: Results) -> str:
    systems = [speed_on_sentences(results, name) for name in (*FILES, "stock spaCy")]
    native = [
        value_range(own["aspects"] for name, own in sets.items() if name.startswith("native-"))
        for sets in (results(file, "sets") for file in FILES.values())
    ]
    rows = [
        ["Sentences per second", *(whole(lookup(s, "texts_per_second")) for s in systems)],
        ["Peak memory, MB", *(whole(lookup(s, "peak_memory_mb")) for s in systems)],
        ["F1, SemEval-2016 (es, fr, nl, ru)", *headline_f1(results), f"{PUBLISHED_MEAN}"],
        ["F1, native reviews", *native, DASH],
    ]
    return table(["", "`small`", "`large`", "XLM-R base"], rows)


def semeval(results: Results) -> str:
    rows = [
        [code, *scores(results, f"semeval2016-{code}", "aspects"), number(PUBLISHED.get(code))]
        for code in SEMEVAL
    ]
    rows.append([f"Mean of {', '.join(HEADLINE)}", *headline_f1(results), f"{PUBLISHED_MEAN}"])
    return table(["SemEval-2016", "`small`", "`large`", "XLM-R base"], rows)


def native(results: Results) -> str:
    rows = [
        [label, *scores(results, name, "aspects")] for name, label in native_sets(results).items()
    ]
    return table(["Native reviews", "`small`", "`large`"], rows)


def all_measures(results: Results) -> str:
    sets = {f"semeval2016-{code}": f"SemEval-2016 {code}" for code in SEMEVAL}
    sets |= {"semeval2016": "SemEval-2016, pooled"} | native_sets(results)
    rows = [
        [
            label,
            text_count(results, name),
            *(" / ".join(scores(results, name, m)) for m in MEASURES),
        ]
        for name, label in sets.items()
        if text_count(results, name) != DASH
    ]
    return table(["Test set", "Texts", *MEASURES.values()], rows)


def mabsa(results: Results) -> str:
    codes = sorted({name.rsplit("-", 1)[1] for name in set_names(results, "mabsa-")})
    domains = "hotel", "laptop"
    rows = [
        [code, *(f1 for d in domains for f1 in scores(results, f"mabsa-{d}-{code}", "aspects"))]
        for code in codes
    ]
    return table(["Language", *(f"`{name}`, {d}s" for d in domains for name in FILES)], rows)


def other_sets(results: Results) -> str:
    rows = [[label, *scores(results, *key)] for label, key in OTHER_SETS.items()]
    return table(["Test set", "`small`", "`large`"], rows)


def balanced_accuracy(own: dict) -> str:
    """A set with reviews of only one polarity has none."""
    if "balanced_accuracy" not in own:
        return DASH
    low, high = own["interval"]
    return interval({"value": own["balanced_accuracy"], "low": low, "high": high})


def whole_reviews(results: Results) -> str:
    rows = [
        [LANGUAGES.get(code, code), balanced_accuracy(own)]
        for code, own in results("whole_reviews", "languages").items()
    ]
    return table(["Whole reviews", "Balanced accuracy (95% interval)"], rows)


def whole_review_sets(results: Results) -> str:
    labels = {"languages": "{}, pooled", "sets": "{}", "further_sets": "{} (further)"}
    rows = [
        [
            label.format(name),
            *(whole(own[polarity]) for polarity in ("positive", "negative")),
            balanced_accuracy(own),
            number(own.get("strict_balanced_accuracy")),
        ]
        for section, label in labels.items()
        for name, own in (results("whole_reviews", section) or {}).items()
    ]
    return table(["Set", "Positive", "Negative", "Balanced accuracy", "Strict"], rows)


def nouns(results: Results) -> str:
    rows = [
        [LANGUAGES.get(code, code), whole(own["sentences"]), number(own["found_percent"], 0, "%")]
        for code, own in results("nouns").items()
    ]
    return table(["Language", "Sentences", "Found"], rows)


BUILDERS = (
    summary,
    semeval,
    native,
    all_measures,
    mabsa,
    other_sets,
    whole_reviews,
    whole_review_sets,
    nouns,
)
