"""Time each command from its start to its exit, on a table of reviews and on ten times that.

    python benchmarks/commands.py projects/bundled/corpus/test [COMMAND ...]

A review is three M-ABSA test sentences in Latin, Arabic or CJK script, and its rating is drawn
from their labels. Nothing that is fitted here is kept. Run it on an idle computer.
"""

import argparse
import csv
import hashlib
import json
import random
import shlex
import sys
from contextlib import chdir
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

from interfaces import SCRIPTS
from measuring import SPEED, call_apart, dispatch, record_part, run
from peers import MINI

ROOT = Path(__file__).resolve().parent.parent
SMALL = ROOT / "xlmrsa_spacy" / "weights" / "small"
RATED = "reviews.csv --text-column review --rating-column rating --scale 1 10"
GROUPED = f"{RATED} --context-column country"
UNTRANSLATED = " ".join(f"--untranslated {code}" for own in SCRIPTS.values() for code in own)
# Otherwise a larger table gets fewer folds, and the two sizes could not be compared.
ALL_FOLDS = "--min-tested 100000"
TRAINING = "--set paths.train=labels.spacy --set paths.dev=few.spacy --set training.max_epochs=1"
# Each command's usual number of reviews, and its arguments.
COMMANDS = {
    "analyze": (300, "analyze reviews.csv --output out.jsonl"),
    "analyze to xlsx": (300, "analyze reviews.csv --output out.xlsx"),
    "analyze --ray": (300, "analyze reviews.csv --output out.parquet --ray"),
    "report": (300, f"report {RATED} --group-by country --output out.html"),
    "groups": (300, f"groups {GROUPED} --output out.json"),
    "label-shifts": (300, f"label-shifts {GROUPED} out"),
    "fit-culture": (300, f"fit-culture {GROUPED} out"),
    "convert": (300, "convert labels.jsonl --output out.spacy"),
    "assemble": (300, "assemble recipe.toml --assets . --output out"),
    "evaluate": (300, "evaluate labels.spacy --output out.json"),
    "compare": (300, f"compare {RATED} {ALL_FOLDS}"),
    "compare-languages": (300, f"compare-languages {RATED} {UNTRANSLATED} {ALL_FOLDS}"),
    "cross-validate": (100, f"cross-validate labels.spacy --backbone {MINI} --folds 2 --epochs 1"),
    "augment": (
        10,
        "augment english.spacy -o out.spacy --target de --model google-t5/t5-small --cache cache",
    ),
    "finish": (100, f"finish {SMALL} labels.spacy out"),
    "train": (100, f"train {ROOT}/configs/finetune.cfg out {TRAINING}"),
    "teach": (30, "teach labels.spacy out"),
}


def write_inputs(corpus: str, folder: str, count: int) -> None:
    from xlmrsa_spacy.corpora.docbin import read_corpus, write_corpus
    from xlmrsa_spacy.editing import join_reviews

    generator, reviews, rows = random.Random(0), [], []
    languages = [language for own in SCRIPTS.values() for language in own]
    pools = {
        code: list(read_corpus(Path(corpus, f"mabsa-hotel-{code}.spacy"))) for code in languages
    }
    for _ in range(count):
        language = generator.choice(generator.choice(list(SCRIPTS.values())))
        review = reduce(lambda a, b: join_reviews(a, " ", b), generator.sample(pools[language], 3))
        faults = sum(aspect["sentiment"] == "negative" for aspect in review.aspects)
        rating = max(1, generator.randint(8, 10) - 6 * faults)
        review.overall = "negative" if faults else "positive"
        reviews.append(review)
        rows.append([review.text, rating, language, generator.choice(["north", "south", "east"])])
    english = list(read_corpus(Path(corpus, "mabsa-hotel-en.spacy")))
    with chdir(folder):
        write_corpus(english[:count], "english.spacy")
        write_corpus(reviews, "labels.spacy")
        write_corpus(reviews[:20], "few.spacy")
        with Path("reviews.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["review", "rating", "language", "country"], *rows])
        labels = "".join(json.dumps({"text": r.text, "aspects": r.aspects}) + "\n" for r in reviews)
        Path("labels.jsonl").write_text(labels)
        checksum = hashlib.sha256(labels.encode()).hexdigest()
        Path("assets.tsv").write_text(f"path\tsha256\turl\nlabels.jsonl\t{checksum}\t\n")
        categories = {aspect["category"] for review in reviews for aspect in review.aspects}
        Path("categories.toml").write_text("".join(f'{c} = ["{c}"]\n' for c in categories if c))
        Path("recipe.toml").write_text(
            'manifest = "assets.tsv"\ncategories = "categories.toml"\n[[source]]\nname = "own"\n'
            'format = "labels"\ntrain = "labels.jsonl"\ndev_share = 0.01\n'
        )


def measure(corpus: Path, arguments: str, count: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        call_apart(write_inputs, corpus, folder, count)
        with chdir(folder):
            done = run([sys.executable, "-m", "xlmrsa_spacy", *shlex.split(arguments)])
    return {"seconds": round(done.seconds, 1), "peak_memory_mb": done.peak_memory_mb}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the test folder of `xlmrsa assemble`")
    parser.add_argument("commands", nargs="*", help=f"some of: {', '.join(COMMANDS)}")
    parser.add_argument("--output", type=Path, default=SPEED)
    options = parser.parse_args()
    if unknown := set(options.commands) - set(COMMANDS):
        parser.error(f"unknown commands: {', '.join(sorted(unknown))}")
    for name in options.commands or COMMANDS:
        usual, arguments = COMMANDS[name]
        sizes = {str(n): measure(options.corpus, arguments, n) for n in (usual, 10 * usual)}
        record_part(options.output, "commands", name, sizes)


if __name__ == "__main__":
    dispatch(main)
