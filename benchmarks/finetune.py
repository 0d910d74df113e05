"""What 50, 200 and 500 labelled sentences buy on a new corpus, and what they cost elsewhere.

    python benchmarks/finetune.py projects/bundled/corpus projects/bundled/assets --download

A cell is a corpus, a number of labels, a way to pick the sentences, and a seed. Each option below
may be repeated, and narrows the run to some cells. Runs side by side each need their own
`--output`; `--merge` then joins those files.

Scores are term + polarity F1 of the saved int8 pipeline, on the CPU. `headline` is the mean of the
SemEval-2016 languages of accuracy.py, and `native` that of the native corpora, without the one that
is fine-tuned on. A fifth of the labels is held out, as in `xlmrsa finetune`.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

import spacy
from accuracy import HEADLINE, RESULTS
from finetune_corpora import CORPORA, Splits
from finetune_selection import choose_sentences
from measuring import processor, read_results, update_results

import xlmrsa_spacy
from xlmrsa_spacy.cli._options import CPU, use_device
from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.evaluation.aspects import score_found
from xlmrsa_spacy.evaluation.prediction import predict
from xlmrsa_spacy.gold import Review

SIZES = (0, 50, 200, 500)
PICKS = ("random", "chosen")
NATIVE = {
    "zh-zhang": ["zh-zhang"],
    "en-products": ["dmaste-book", "dmaste-grocery", "dmaste-pet", "dmaste-toy"],
    "pl": ["pl-hotels", "pl-products"],
    "id": ["id-airy"],
    "hi": ["hi-phones"],
    "ar": ["ar-egyptian"],
}
NATIVE_TEXTS, OWN_TEXTS = 500, 2000

type Sets = dict[str, dict[str, list[Review]]]


def spread(reviews: Sequence[Review], most: int) -> list[Review]:
    return list(reviews[:: max(1, len(reviews) // most)][:most])


def general_sets(folder: Path) -> Sets:
    """French has no dev set, so there the headline is of three languages."""
    files = {language: folder / f"semeval2016-{language}.spacy" for language in HEADLINE}
    native = {
        name: [review for own in parts for review in read_corpus(folder / f"native-{own}.spacy")]
        for name, parts in NATIVE.items()
    }
    if folder.name == "dev":
        del files["fr"]
    return {
        "headline": {language: list(read_corpus(file)) for language, file in files.items()},
        "native": {name: spread(reviews, NATIVE_TEXTS) for name, reviews in native.items()},
    }


def score(nlp, reviews: Sequence[Review]) -> float:
    results = [(review, doc._.aspect_sentiment) for review, doc in predict(nlp, reviews)]
    return score_found(results)["aspects"]["f"]


def score_all(nlp, corpus: str, own: Sequence[Review], general: Sets) -> dict:
    sets = {
        kind: {name: score(nlp, reviews) for name, reviews in named.items() if name != corpus}
        for kind, named in general.items()
    }
    means = {kind: round(mean(scores.values()), 2) for kind, scores in sets.items()}
    return {"f1": score(nlp, own), **means, "sets": sets}


def pick(pool: Sequence[Review], count: int, how: str, seed: int, pipeline: str) -> list[Review]:
    by_text = {review.text: review for review in pool}
    if how == "random":
        return Random(seed).sample(list(by_text.values()), count)
    texts = choose_sentences(xlmrsa_spacy.load(pipeline), by_text, count, seed=seed)
    return [by_text[text] for text in texts]


def run_cell(cell: dict, splits: Splits, general: Sets, options: argparse.Namespace) -> dict:
    """`seconds` run from the labels to the saved pipeline and its table."""
    pipeline, figures = options.pipeline, {}
    with TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch, cell_key(cell))
        if cell["labels"]:
            use_device(options.gpu_id)
            labels = pick(splits["pool"], cell["labels"], cell["pick"], cell["seed"], pipeline)
            start = time.perf_counter()
            result = xlmrsa_spacy.finetune(labels, folder, pipeline=pipeline, seed=cell["seed"])
            figures = {
                "seconds": round(time.perf_counter() - start),
                "device": processor() if options.gpu_id == CPU else "GPU",
                "steps": result.steps,
                "aspects": sum(len(review.aspects) for review in labels),
                "conclusion": result.conclusion,
            }
            pipeline = folder
            spacy.require_cpu()
        own = spread(splits[options.split], OWN_TEXTS)
        return cell | score_all(xlmrsa_spacy.load(pipeline), cell["corpus"], own, general) | figures


def cell_key(cell: dict) -> str:
    return " ".join(str(value) for value in cell.values() if value is not None)


def cells(corpus: str, options: argparse.Namespace) -> Iterator[dict]:
    for labels in options.labels or SIZES:
        ways = product(options.pick or PICKS, options.seed or [0]) if labels else [(None, None)]
        for how, seed in ways:
            yield {"corpus": corpus, "labels": labels, "pick": how, "seed": seed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", help="the output of `xlmrsa assemble`")
    parser.add_argument("assets", type=Path, nargs="?", help="its assets")
    parser.add_argument("--download", action="store_true", help="fetch assets that are missing")
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    parser.add_argument("--labels", action="append", type=int)
    parser.add_argument("--pick", action="append", choices=PICKS)
    parser.add_argument("--seed", action="append", type=int)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--pipeline", default="small")
    parser.add_argument("--gpu-id", type=int, default=CPU)
    parser.add_argument("--output", type=Path)
    parser.add_argument("--keep", type=Path, help="save each cell's pipeline in this folder")
    parser.add_argument("--merge", nargs="+", type=Path, help="add these files' cells, and stop")
    options = parser.parse_args()
    if not options.output and (options.pipeline, options.split) != ("small", "test"):
        parser.error("another pipeline or split needs --output")
    output = options.output or RESULTS / "finetune.json"
    output.parent.mkdir(parents=True, exist_ok=True)
    if options.merge:
        for file in options.merge:
            update_results(output, read_results(file))
        return
    if not options.assets:
        parser.error("give the corpus folder and the assets folder")

    general = general_sets(options.folder / options.split)
    for corpus in options.corpus or CORPORA:
        splits = CORPORA[corpus](options.assets, download=options.download)
        if options.split not in splits:
            print(f"{corpus} has no {options.split} set")
            continue
        for cell in cells(corpus, options):
            key = cell_key(cell)
            row = run_cell(cell, splits, general, options)
            update_results(output, {key: row})
            print(key, {name: row.get(name) for name in ("f1", "headline", "native", "seconds")})


if __name__ == "__main__":
    main()
