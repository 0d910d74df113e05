"""`small` against stock spaCy on XLM-R base, on sentences and on whole reviews, in one run.

    python benchmarks/speed.py projects/bundled/corpus/test --base-python PYTHON

PYTHON is that of an install without torch. Each measurement has a new process, so no text is seen
twice. Run it on an idle computer; it takes under four minutes on two cores.
"""

# A child process starts with its parent's peak memory, so spaCy is imported only in children.
import argparse
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from measuring import SPEED, WARM_UP, call_apart, dispatch, processor, run, update_results

LANGUAGES = ("en", "es", "fr", "nl", "ru", "tr", "ar")
SINGLE_SENTENCES = 200
FIRST_RESULT = "import spacy; spacy.load('xlmrsa_spacy')('Great pizza, but rude staff.')"
STOCK = "stock spaCy"
# How many sentences in a stream, sentences one by one, and reviews. Stock spaCy gets fewer, for
# time: the sentences fill one of its batches.
SIZES = {"small": (5000, SINGLE_SENTENCES, 800), STOCK: (1000, 50, 200)}
REPEATS = 3


def read_texts(corpus: str) -> dict[str, list[str]]:
    """SemEval-2016's test sentences, and the reviews that they are from. All are shuffled."""
    from xlmrsa_spacy.corpora.docbin import read_corpus

    reviews = defaultdict(list)
    for language in LANGUAGES:
        for sentence in read_corpus(Path(corpus, f"semeval2016-{language}.spacy")):
            reviews[language, sentence.group].append(sentence.text)
    texts = {
        "sentences": sorted({text for own in reviews.values() for text in own}),
        "reviews": sorted({" ".join(own) for own in reviews.values() if len(own) > 1}),
    }
    for own in texts.values():
        random.Random(0).shuffle(own)
    sentences = texts["sentences"]
    return texts | {
        "single": sentences[:SINGLE_SENTENCES],
        "sentences": sentences[SINGLE_SENTENCES:],
    }


def build(system: str) -> Callable[[list[str]], list]:
    """A function from texts to the start, end and sentiment of each one's terms."""
    import spacy

    import xlmrsa_spacy

    if system == STOCK:
        from peers import spacy_terms, untrained_spacy

        return spacy_terms(untrained_spacy())
    if system == "small in a host":
        nlp = spacy.blank("xx")
        nlp.add_pipe("xlmrsa")
    else:
        nlp = xlmrsa_spacy.load(system)
    return lambda texts: [
        [(a["start_char"], a["end_char"], a["sentiment"]) for a in aspects if a["term"]]
        for doc in (nlp.pipe(texts) if len(texts) > 1 else [nlp(texts[0])])
        for aspects in [doc._.aspect_sentiment]
    ]


def time_predictions(predict: Callable, stream: list[str], single: list[str]) -> dict:
    predict(WARM_UP)
    start = time.perf_counter()
    terms = predict(stream)
    seconds = time.perf_counter() - start
    latencies = []
    for text in single:
        start = time.perf_counter()
        predict([text])
        latencies.append(time.perf_counter() - start)
    return {
        "terms": terms,
        "texts_per_second": len(stream) / seconds,
        "characters_per_second": sum(map(len, stream)) / seconds,
    } | ({"one_sentence_ms": 1000 * statistics.median(latencies)} if single else {})


def measure(system: str, stream: list[str], single: list[str]) -> dict:
    return time_predictions(build(system), stream, single)


def median_of_runs(python: str, repeats: int, *job) -> tuple[dict[str, float], list]:
    """The median figures of `call_apart(*job)`, and the terms that it found."""
    runs = []
    for _ in range(repeats):
        result, memory = call_apart(*job, python=python)
        terms = result.pop("terms")
        runs.append(result | {"peak_memory_mb": memory})
    return {key: round(statistics.median(run[key] for run in runs), 1) for key in runs[0]}, terms


def describe_install() -> tuple[bool, str]:
    """Whether it has torch, and the header of its `small`, which holds the checksums."""
    from xlmrsa_spacy.loading import find_pipeline

    return bool(find_spec("torch")), (find_pipeline("small") / "encoder/encoder.json").read_text()


def first_result_seconds(pythons: dict[str, str]) -> dict[str, float]:
    """The installs take turns, so that a slow moment falls on all alike."""
    rounds = [
        {name: run([python, "-c", FIRST_RESULT]).seconds for name, python in pythons.items()}
        for _ in range(REPEATS)
    ]
    return {name: round(statistics.median(own[name] for own in rounds), 2) for name in pythons}


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the test folder of `xlmrsa assemble`")
    parser.add_argument("--base-python", required=True, help="an install without torch")
    parser.add_argument("--texts", type=int, help="at most this many, for a quick run")
    parser.add_argument("--output", type=Path, default=SPEED)
    return parser


def check_base_python(parser: argparse.ArgumentParser, python: str) -> None:
    has_torch, header = call_apart(describe_install, python=python)[0]
    if has_torch or header != call_apart(describe_install)[0][1]:
        parser.error("--base-python must have no torch, and the same `small` as this install")


def describe_machine(*libraries: str) -> dict:
    libraries = "spacy", "spacy-transformers", "onnxruntime", "torch", "transformers", *libraries
    return {
        "processor": processor(),
        "cores": os.process_cpu_count(),
        "versions": {name: version(name) for name in libraries},
    }


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--earlier-python", help="an earlier release, to compare start-up with")
    options = parser.parse_args()
    check_base_python(parser, options.base_python)
    texts, _ = call_apart(read_texts, options.corpus, python=options.base_python)

    on_sentences, on_reviews = {}, {}
    for system, sizes in SIZES.items():
        sentences, single, reviews = (
            texts[kind][:size][: options.texts]
            for kind, size in zip(("sentences", "single", "reviews"), sizes, strict=True)
        )
        runs = (sys.executable, 1) if system == STOCK else (options.base_python, REPEATS)
        for figures, own in (on_sentences, (sentences, single)), (on_reviews, (reviews, [])):
            figures[system] = median_of_runs(*runs, measure, system, *own)[0]
            figures[system]["texts"] = len(own[0])
            print(f"{system}: {figures[system]}")

    # By characters, since the two have samples of different sizes.
    ratios = {
        kind: round(own["small"]["characters_per_second"] / own[STOCK]["characters_per_second"], 1)
        for kind, own in (("sentences", on_sentences), ("reviews", on_reviews))
    }
    pythons = {"base install": options.base_python, "with torch installed": sys.executable}
    pythons |= {"earlier release": options.earlier_python} if options.earlier_python else {}
    starts = first_result_seconds(pythons)
    print(f"Times stock spaCy: {ratios}\nSeconds to the first result: {starts}")
    results = {"times_stock_spacy": ratios, "sentences": on_sentences, "reviews": on_reviews}
    update_results(options.output, results | {"first_result_seconds": starts} | describe_machine())


if __name__ == "__main__":
    dispatch(main)
