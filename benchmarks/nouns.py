"""How often a plain judgement of an everyday noun is found, with its polarity, in percent.

python benchmarks/nouns.py
"""

import json
import tomllib
from itertools import product
from pathlib import Path

import typer

import xlmrsa_spacy

FRAMES = Path(__file__).with_suffix(".toml")
RESULTS = Path(__file__).parent / "results" / "nouns.json"


def main(pipeline: str = "small", output: Path = RESULTS) -> None:
    nlp, results = xlmrsa_spacy.load(pipeline), {}
    for language, own in tomllib.loads(FRAMES.read_text(encoding="utf-8")).items():
        cases = [
            (frame.format(noun), (noun, polarity))
            for polarity in ("positive", "negative")
            for frame, noun in product(own[polarity], own["nouns"].split())
        ]
        found = [
            wanted in {(aspect["term"], aspect["sentiment"]) for aspect in doc._.aspect_sentiment}
            for doc, wanted in nlp.pipe(cases, as_tuples=True)
        ]
        share = round(100 * sum(found) / len(found), 1)
        results[language] = {"sentences": len(found), "found_percent": share}
        print(f"{language}: {share} of {len(found)}")
    output.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    typer.run(main)
