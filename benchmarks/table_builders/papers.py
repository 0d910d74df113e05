"""Replications of papers, beside the figures that those papers report."""

from statistics import mean

from .markdown import DASH, interval, number, table, whole
from .results import Results

# Optimizing Sentiment Analysis in Multilingual Balanced Datasets: English, French and Arabic.
BALANCED_PAPER = {
    "tfidf-svm": (97.8, 89.3, 93.8),
    "tfidf-forest": (96.2, 88.8, 93.3),
    "tfidf-stacking": (98.6, 89.2, 94.1),
    "word2vec-bilstm": (98.5, 84.8, 87.2),
    "word2vec-gru": (98.3, 84.7, 86.6),
    "word2vec-bilstm-cnn": (98.3, 85.9, 88.3),
    "fasttext-bilstm": (98.4, 84.0, 85.9),
    "fasttext-gru": (98.0, 83.0, 86.2),
    "fasttext-bilstm-cnn": (98.3, 85.0, 87.6),
    "bert-bilstm": (89.3, 87.0, 91.1),
    "bert-gru": (89.2, 86.8, 90.6),
    "bert-bilstm-cnn": (89.1, 87.1, 92.0),
}
BALANCED_PAPER_SIZES = "88,638; 17,727", "9,918; 2,520 or 1,890", "4,280; 1,074"
M2PSC_PAPER = {"m2psc": "96.26", "m2psc-no-attention": "81.83 (its BiLSTM)", "tfidf-bayes": "88.84"}
# Multilingual Sentiment Analysis with Data Augmentation, by texts and training language.
AUGMENTATION_PAPER = {
    ("original", "fr"): "fr 87.66",
    ("original", "de"): "de 79.59",
    ("original", "ja"): "ja 62.50",
    ("translated", "fr"): "fr 89.61, de 73.47",
    ("translated", "de"): "fr 81.17, de 82.31",
    ("augmented", "fr"): "fr 90.26, de 77.55",
    ("augmented", "de"): "fr 85.71, de 80.95",
}
# arXiv 2508.09515: es, fr, nl, ru and their mean.
TRANSFER_PAPER = {
    "XLM-R base, zero-shot": (67.5, 58.9, 59.0, 56.1, 60.4),
    "XLM-R base, ACS": (67.3, 59.4, 62.8, 60.8, 62.6),
    "Orca 2 13B, LACA": (74.3, 70.1, 68.3, 62.4, 68.8),
}
XLM_RSA_PAPER = {"food": 90.2, "service": 91.5, "ambiance": 89.4, "price": None, "location": None}


def model_name(results: Results, name: str) -> str:
    return f"`{name.replace(results('compare', 'hotel', 'backbone'), 'BACKBONE')}`"


def compare_hotel(results: Results) -> str:
    rows = [
        [
            model_name(results, name),
            interval(own["macro_f1"]),
            whole(own["seconds"]["vectorise"] + own["seconds"]["train"]),
            whole(own["reviews_per_second"]),
            number(own["bytes"] / 1e6),
        ]
        for name, own in results("compare", "hotel", "models").items()
    ]
    return table(["Model", "Macro F1", "Vectorise and train, s", "Reviews/s", "MB"], rows)


def compare_balanced(results: Results) -> str:
    runs = [results("compare", language) for language in ("english", "french", "arabic")]

    def row(label: str, ours: list[str], theirs: list[str]) -> list[str]:
        return [label, *(cell for pair in zip(ours, theirs, strict=True) for cell in pair)]

    rows = [
        row(
            model_name(results, name),
            [interval(run["models"][name]["accuracy"]) for run in runs],
            [*map(number, BALANCED_PAPER.get(name, [None] * 3))],
        )
        for name in dict.fromkeys([*BALANCED_PAPER, *sorted(runs[0]["models"])])
    ]
    majority = [number(100 * run["labels"]["positive"] / run["reviews"]) for run in runs]
    sizes = [f"{run['reviews']:,}; {run['tested']:,}" for run in runs]
    rows.append(row("Always positive", majority, [DASH] * 3))
    rows.append(row("Reviews; tested", sizes, [*BALANCED_PAPER_SIZES]))
    return table(row("Model", ["English", "French", "Arabic"], ["Paper"] * 3), rows)


def compare_xed(results: Results) -> str:
    rows = [
        [
            f"`{name}`",
            interval(own["accuracy"]),
            *(number(own[key]) for key in ("precision", "recall")),
            M2PSC_PAPER.get(name, DASH),
        ]
        for name, own in results("compare", "xed", "models").items()
    ]
    return table(["Model", "Accuracy", "Precision", "Recall", "Paper's accuracy"], rows)


def compare_languages(results: Results) -> str:
    cells, codes = results("compare", "languages", "cells"), ("fr", "de", "ja")
    rows = []
    for (condition, train), paper in AUGMENTATION_PAPER.items():
        own = {c["test"]: c for c in cells if (c["condition"], c["train"]) == (condition, train)}
        scores = (interval(own.get(code, {}).get("accuracy")) for code in codes)
        rows.append([condition, f"{train} ({own[train]['trained_on']})", *scores, paper])
    return table(["Texts", "Trained on", *(f"Tested on {code}" for code in codes), "Paper"], rows)


def translation(results: Results) -> str:
    rows = []
    for run in results("augment").values():
        for route, own in run["routes"].items():
            lost = own["dropped"].get("markers lost", 0)
            others = "came back unchanged", "no translation came out"
            rows.append(
                [
                    run["model"].split("/")[-1],
                    f"`{run['options']}`",
                    route,
                    f"{own['kept']} of {own['texts']}",
                    f"{lost} of {own['with_terms']} ({lost / own['with_terms']:.0%})",
                    *(whole(own["dropped"].get(reason, 0)) for reason in others),
                    number(own["texts"] / run["cpu_seconds"]),
                ]
            )
    header = "Model", "Options", "Route", "Kept", "Markers lost", "Unchanged", "Empty", "Rate"
    return table(header, rows)


def transfer_heads(results: Results) -> str:
    codes = "es", "fr", "nl", "ru"
    zero_shot, acs = (
        [results("cross_lingual", run.format(c), "test", c, "aspects", "f") for c in codes]
        for run in ("heads-zero-shot", "heads-acs-{}")
    )
    figures = {
        "Heads on MiniLM, zero-shot": (*zero_shot, mean(zero_shot)),
        "Heads on MiniLM, ACS": (*acs, mean(acs)),
    } | {f"Published: {name}": own for name, own in TRANSFER_PAPER.items()}
    return table(["Model", *codes, "Mean"], [[k, *map(number, v)] for k, v in figures.items()])


def transfer_seqlab(results: Results) -> str:
    runs = {"zero-shot": "Zero-shot", "seqlab": "+ SeqLab", "acs": "+ ACS", "both": "+ both"}
    rows = []
    for name, label in runs.items():
        own = results("cross_lingual", f"ablation-{name}")
        french = own["test"]["fr"]["aspects"]
        rows.append([label, *(number(french[key]) for key in "fpr"), number(own["dev_e2e"])])
    return table(["Run", "French F1", "Precision", "Recall", "English dev F1"], rows)


def seqlab(results: Results) -> str:
    run = results("seqlab", "headline")
    ways = {
        "Decoder, filtered by the tagger (default)": run["test"]["en"],
        "Decoder, every tuple kept (`keep_above = 0`)": run["every_tuple_kept"],
        "Tagger alone (`decode = false`)": run["tagger_alone"],
    }
    rows = [
        [
            label,
            *(number(own["aspects"][key]) for key in "prf"),
            number(own.get("triplets", {}).get("f")),
            whole(own["texts_per_cpu_second"]),
        ]
        for label, own in ways.items()
    ]
    header = "E2E precision", "E2E recall", "E2E F1", "TASD F1", "Sentences per CPU second"
    minutes = run["training_cpu_seconds"] / 60
    return f"{table(['Prediction', *header], rows)}\n\nTraining took {minutes:.0f} CPU minutes."


def xlm_rsa_scores(results: Results) -> str:
    own = results("xlm_rsa")
    tasks = [
        ("Positive against negative", own["scores"]["polar"], "92.3"),
        *((f"The same, on {name}", s["polar"], DASH) for name, s in own["sources"].items()),
        *(
            (f"The same, with `--perturb {name}`", s["polar"], "At least 89.6")
            for name, s in own["perturbations"].items()
        ),
        ("With neutral as a third class", own["scores"]["overall"], DASH),
    ]
    rows = [[k, whole(s["count"]), number(s["accuracy"]), paper] for k, s, paper in tasks]
    return table(["Accuracy", "Reviews", "Here", "Paper"], rows)


def xlm_rsa_categories(results: Results) -> str:
    rows = []
    for name, paper in XLM_RSA_PAPER.items():
        own = results("xlm_rsa", "scores", "categories", name)
        positive = 100 * sum(own["confusion"].get("positive", {}).values()) / own["count"]
        bundled = results("review_categories", "all", "verdicts", "categories", name, "accuracy")
        labels = own["count"] / results("xlm_rsa", "protocol", "folds")
        rows.append(
            [name, whole(labels), *map(number, (own["accuracy"], paper, positive, bundled))]
        )
    return table(["Accuracy", "Labels", "Here", "Paper", "Always positive", "`small`"], rows)


def xlm_rsa_attention(results: Results) -> str:
    kinds = {
        "none": "None: mean pooling",
        "simple": "Simple: one head, shared by all aspects",
        "2 heads": "Aspect attention, 2 heads",
        "4 heads": "4 heads, as in the paper",
        "8 heads": "8 heads",
    }
    keys = "polar", "overall", "category"
    rows = [
        [label, *(number(results("xlm_rsa", "ablation", name, key)) for key in keys)]
        for name, label in kinds.items()
    ]
    return table(["Attention", "Positive against negative", "Three classes", "Categories"], rows)


def xlm_rsa_consistency(results: Results) -> str:
    regions = results("xlm_rsa", "regions")
    accuracy = table(
        ["", *regions], [["Accuracy", *(number(r["polar"]) for r in regions.values())]]
    )
    pairs = results("xlm_rsa", "consistency", "regions")
    rows = [
        [label, *(number(end(pair[key] for pair in pairs), 3) for end in (min, max))]
        for label, key in [("Predictions", "predicted_jsd"), ("Gold labels", "gold_jsd")]
    ]
    return f"{accuracy}\n\n{table(['Divergence of two countries, bits', 'Least', 'Most'], rows)}"


BUILDERS = (
    compare_hotel,
    compare_balanced,
    compare_xed,
    compare_languages,
    translation,
    transfer_heads,
    transfer_seqlab,
    seqlab,
    xlm_rsa_scores,
    xlm_rsa_categories,
    xlm_rsa_attention,
    xlm_rsa_consistency,
)
