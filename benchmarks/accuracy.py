"""Aspect scores of a pipeline on every test set that has aspect labels.

python benchmarks/accuracy.py projects/bundled/corpus/test
"""

import argparse
import json
from pathlib import Path
from statistics import mean

import xlmrsa_spacy
from xlmrsa_spacy.corpora.docbin import corpus_files, read_corpus
from xlmrsa_spacy.evaluation.aspects import score_found, score_given
from xlmrsa_spacy.evaluation.prediction import predict

HEADLINE = ("es", "fr", "nl", "ru")
RESULTS = Path(__file__).parent / "results"
FILES = {"small": "accuracy.json", "large": "accuracy_large.json"}


def terms_are_given(name: str) -> bool:
    """SemEval-2014 marks mere mentions too, so its usual measure is the polarity of given terms."""
    return name.startswith("semeval2014")


def analyze(nlp, file: Path) -> list:
    docs = predict(nlp, list(read_corpus(file)), given_terms=terms_are_given(file.stem))
    return [(review, doc._.aspect_sentiment) for review, doc in docs]


def score_set(name: str, results: list) -> dict[str, float]:
    scores = score_given(results) if terms_are_given(name) else score_found(results)
    f1 = {name: score["f"] if isinstance(score, dict) else score for name, score in scores.items()}
    return {"texts": len(results)} | f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the test folder of `xlmrsa assemble`")
    parser.add_argument("--pipeline", default="small")
    parser.add_argument("--output", type=Path)
    options = parser.parse_args()
    if not (options.output or options.pipeline in FILES):
        parser.error("a pipeline that is not bundled needs --output")
    output = options.output or RESULTS / FILES[options.pipeline]

    nlp = xlmrsa_spacy.load(options.pipeline)
    files = [file for file in corpus_files(options.corpus) if "reviews" not in file.stem]
    found = {file.stem: analyze(nlp, file) for file in files}
    together = [pair for name in found if name.startswith("semeval2016") for pair in found[name]]
    sets = {name: score_set(name, own) for name, own in (found | {"semeval2016": together}).items()}
    headline = mean(sets[f"semeval2016-{language}"]["aspects"] for language in HEADLINE)
    results = {"headline": {"mean_f1": round(headline, 2)}, "sets": sets}
    output.write_text(json.dumps(results, indent=2) + "\n")
    print(json.dumps(results["headline"]))


if __name__ == "__main__":
    main()
