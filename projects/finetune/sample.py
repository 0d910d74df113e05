"""Draw the general reviews that ship in xlmrsa_spacy/finetuning from the model-written labels.

Run it when those labels change: python projects/finetune/sample.py
"""

import gzip
import json
import random
from itertools import chain, zip_longest
from pathlib import Path

import srsly

from xlmrsa_spacy.corpora.recipe import read_recipe
from xlmrsa_spacy.corpora.splitting import hold_out
from xlmrsa_spacy.finetuning.general import HELD_OUT_FILE, REHEARSAL_FILE
from xlmrsa_spacy.gold import Review

RECIPE = Path(__file__).parent.parent / "bundled" / "corpora.toml"
REHEARSAL_TEXTS = 4000


def draw() -> dict[Path, list[dict]]:
    """The rows of each file. Those held out are the bundled pipelines' dev split."""
    recipe, generator = read_recipe(RECIPE), random.Random(0)
    languages, held_out = [], []
    for source in recipe.sources:
        if not source.name.startswith("written-"):
            continue
        rows = [row for _, name in source.files() for row in srsly.read_jsonl(RECIPE.parent / name)]
        reviews = [Review(row["text"].strip()) for row in rows]
        train, dev = hold_out(reviews, source.dev_share, seed=recipe.seed)
        texts = {review.text for review in dev}
        held_out += [row for row in rows if row["text"].strip() in texts]
        languages.append(generator.sample(train, len(train)))
    # The languages take turns, so a short run, which reads only the first texts, has them all.
    in_turn = [review for review in chain(*zip_longest(*languages)) if review]
    rehearsal = [{"text": review.text} for review in in_turn[:REHEARSAL_TEXTS]]
    return {REHEARSAL_FILE: rehearsal, HELD_OUT_FILE: held_out}


if __name__ == "__main__":
    for path, rows in draw().items():
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        path.write_bytes(gzip.compress(lines.encode(), mtime=0))
