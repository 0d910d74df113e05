"""Sentences a second of the bundled pipelines and of trained peers, and the peers' F1.

    python benchmarks/peer_speed.py projects/bundled/corpus/test PEERS --base-python PYTHON

PEERS is the folder that peers.py wrote. The method is that of speed.py.
"""

import sys
import time
from pathlib import Path

from measuring import call_apart, dispatch, update_results
from peers import PEERS
from speed import (
    REPEATS,
    build,
    check_base_python,
    describe_machine,
    make_parser,
    median_of_runs,
    read_texts,
    time_predictions,
)

from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.evaluation.aspects import score_found
from xlmrsa_spacy.records import make_aspect

LIGHT = ("small", "small in a host")
# Its candidates come from an English part-of-speech tagger.
ENGLISH_ONLY = ("SetFit on MiniLM",)


def measure(system: str, peers: str, stream: list[str], single: list[str]) -> dict:
    if system not in PEERS:
        return time_predictions(build(system), stream, single)
    folder, _, load = PEERS[system]
    return time_predictions(load(Path(peers, folder)), stream, single)


def figures_of(options, system: str, *texts: list[str]) -> tuple[dict[str, float], list]:
    runs = (options.base_python, REPEATS) if system in LIGHT else (sys.executable, 1)
    return median_of_runs(*runs, measure, system, options.peers, *texts)


def english_figures(options, system: str) -> dict[str, float]:
    """Its rate, and a peer's F1. accuracy.py gives that of the bundled pipelines."""
    reviews = list(read_corpus(options.corpus / "semeval2016-en.spacy"))
    figures, terms = figures_of(options, system, [review.text for review in reviews], [])
    rate = {"texts_per_second": figures["texts_per_second"]}
    if system not in PEERS:
        return rate
    results = [
        (review, [make_aspect(review.text, term=(a, b), sentiment=label) for a, b, label in own])
        for review, own in zip(reviews, terms, strict=True)
    ]
    return {"f1": score_found(results)["aspects"]["f"]} | rate


def int8_operations(texts: list[str]) -> dict[str, float]:
    """What the linear layers of `small` need for a sentence, and the most that all cores do."""
    import torch

    import xlmrsa_spacy
    from xlmrsa_spacy.models.encoder.architecture import read_pieces

    nlp = xlmrsa_spacy.load()
    encoder = nlp.get_pipe("encoder")
    pieces = read_pieces(encoder.model, [nlp.make_doc(text) for text in texts])
    weights = sum(t.size for t in encoder.shim.initial.tensors.values() if t.dtype == "int8")
    left, right = torch.randint(-64, 64, (2, 2048, 2048), dtype=torch.int8)
    times = []
    for _ in range(50):
        start = time.perf_counter()
        torch._int_mm(left, right)
        times.append(time.perf_counter() - start)
    return {
        "sentence": 2 * weights * len(pieces.ids) / len(texts),
        "rate": 2 * 2048**3 / min(times),
    }


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("peers", type=Path, help="the folder that peers.py wrote")
    options = parser.parse_args()
    if missing := [name for name, _, _ in PEERS.values() if not (options.peers / name).exists()]:
        parser.error(f"{options.peers} lacks {', '.join(missing)}: run peers.py")
    check_base_python(parser, options.base_python)
    texts = read_texts(options.corpus)
    single, stream = texts["single"], texts["sentences"][: options.texts]
    # The short measurement comes first, so that a system that cannot run stops the script early.
    english = {system: english_figures(options, system) for system in ("large", *PEERS, "small")}
    systems = {
        system: figures_of(options, system, stream, single)[0]
        for system in (*LIGHT, *PEERS, "large")
        if system not in ENGLISH_ONLY
    }
    rate = systems["small"]["texts_per_second"]
    operations, _ = call_apart(int8_operations, stream)
    results = {
        "systems": systems,
        "english": english,
        "int8": {
            "machine_gop_per_second": round(operations["rate"] / 1e9),
            "small_gop_per_second": round(rate * operations["sentence"] / 1e9),
            "percent": round(100 * rate * operations["sentence"] / operations["rate"], 1),
        },
        "sentences": len(stream),
    }
    update_results(options.output, {"peers": results | describe_machine("setfit")})


if __name__ == "__main__":
    dispatch(main)
