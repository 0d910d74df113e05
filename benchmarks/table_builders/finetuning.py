"""What labels buy, from finetune.json. A figure is the mean over the seeds that were run."""

from statistics import mean

from .markdown import number, table, value_range
from .results import Results

CORPORA = {
    "hu-baths": "Hungarian baths",
    "fi-ski": "Finnish ski resorts",
    "zh-zhang": "Chinese restaurants",
    "pt-reli": "Portuguese books",
}
SIZES = (0, 50, 200, 500)


def finetune_gains(results: Results) -> str:
    rows = [
        [f"{title}, {pick}", *(number(_mean(results, "f1", corpus, n, pick)) for n in SIZES)]
        for corpus, title in CORPORA.items()
        for pick in ("random", "chosen")
        if any(_mean(results, "f1", corpus, n, pick) for n in SIZES[1:])
    ]
    return table(["Labelled sentences", *map(str, SIZES)], rows)


def finetune_forgetting(results: Results) -> str:
    rows = [
        [
            f"{name}, after {title}",
            *(number(_mean(results, key, corpus, n, "random")) for n in SIZES),
        ]
        for key, name in (("headline", "SemEval-2016"), ("native", "Native corpora"))
        for corpus, title in CORPORA.items()
    ]
    return table(["Labelled sentences", *map(str, SIZES)], rows)


def _mean(results: Results, key: str, corpus: str, labels: int, pick: str) -> float | None:
    values = [
        cell[key]
        for cell in results.files.get("finetune", {}).values()
        if (cell["corpus"], cell["labels"]) == (corpus, labels)
        and (not labels or cell["pick"] == pick)
    ]
    return mean(values) if values else None


def finetune_time(results: Results) -> str:
    cells = [cell for cell in results("finetune").values() if cell["labels"] == 200]
    return f"{value_range(cell['seconds'] for cell in cells)} seconds"


BUILDERS = (finetune_gains, finetune_forgetting, finetune_time)
