"""The corpora of finetune.py. No bundled pipeline trains on any of them.

Each gives a `pool` of sentences to label and a `test` set. The public ones have a `dev` set too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

from xlmrsa_spacy.corpora.assets import Assets
from xlmrsa_spacy.corpora.conversion import read_labels
from xlmrsa_spacy.corpora.leaks import fingerprint
from xlmrsa_spacy.corpora.readers import get_reader
from xlmrsa_spacy.corpora.report import CorpusFile, Report
from xlmrsa_spacy.corpora.spacing import detokenize
from xlmrsa_spacy.corpora.splitting import hold_out
from xlmrsa_spacy.gold import Review
from xlmrsa_spacy.records import make_aspect

HERE = Path(__file__).parent
AUTHORS = ("Amado", "Meyer", "Orwell", "Reboucas", "Salinger", "Saramago", "Sheldon")
POLARITIES = {"+": "positive", "-": "negative"}
DEV_SHARE, TEST_SHARE = 0.2, 0.2

type Splits = dict[str, list[Review]]


def model_written(name: str, assets: Path, *, download: bool) -> Splits:
    """A language and a trade that training has neither of. No test text resembles the pool."""
    pool, test = (
        read_labels([HERE / "left_out" / f"{name}-{split}.jsonl"], Report())
        for split in ("pool", "test")
    )
    return {"pool": pool, "test": test}


def chinese_restaurants(assets: Path, *, download: bool) -> Splits:
    """The published dev set is the pool. Its opinion spans are loose, so they are not learned."""
    listed = Assets(assets, HERE.parent / "projects" / "bundled" / "assets.tsv")
    read, parts = get_reader("tuples", unspaced=True), []
    for split in "dev", "test":
        listed.verify(name := f"native-test-only/zh-zhang/{split}.txt", download=download)
        parts.append(list(read(CorpusFile(assets / name, "zh", Report()))))
    for review in parts[0]:
        review.complete -= {"opinions"}
    return make_splits(*parts)


def portuguese_books(assets: Path, *, download: bool) -> Splits:
    """ReLi (Freitas et al., 2014), split by review. Four sentences in five have no aspect."""
    listed, reviews = Assets(assets, HERE / "finetune_assets.tsv"), []
    for author in AUTHORS:
        listed.verify(name := f"native/pt-reli/ReLi-{author}.txt", download=download)
        reviews += read_reli(assets / name)
    return make_splits(*hold_out(reviews, TEST_SHARE))


def make_splits(rest: list[Review], test: list[Review]) -> Splits:
    """No sentence of the pool is in dev or test."""
    pool, dev = hold_out(rest, DEV_SHARE)
    held_out = {fingerprint(review.text) for review in dev + test}
    pool = [review for review in pool if fingerprint(review.text) not in held_out]
    return {"pool": pool, "dev": dev, "test": test}


def read_reli(path: Path) -> Iterator[Review]:
    """A token is a line of six columns. A blank line ends a sentence. #Resenha starts a review."""
    for number, review in enumerate(path.read_text(encoding="utf-8").split("#Resenha")):
        rows = (line.split("\t") for line in review.splitlines())
        for is_sentence, tokens in groupby(rows, lambda row: len(row) == 6):
            if is_sentence:
                yield reli_sentence(list(tokens), group=f"{path.stem}:{number}")


def reli_sentence(tokens: list[list[str]], *, group: str) -> Review:
    """The term OBJ01 has the polarity of the opinion op01+ or op01-, and none without one."""
    text = " ".join(token[0] for token in tokens)
    starts = list(accumulate((len(token[0]) + 1 for token in tokens), initial=0))
    signs = defaultdict(dict)
    for token in tokens:
        if opinion := re.fullmatch(r"op(\d+)([+-])", token[3]):
            signs[f"OBJ{opinion[1]}"][opinion[2]] = None
    aspects = []
    for tag, run in groupby(range(len(tokens)), lambda index: tokens[index][2]):
        if tag.startswith("OBJ"):
            indices = list(run)
            term = starts[indices[0]], starts[indices[-1] + 1] - 1
            aspects += [
                make_aspect(text, term=term, sentiment=POLARITIES.get(sign))
                for sign in signs.get(tag, [None])
            ]
    return detokenize(Review(text, aspects, frozenset({"terms"}), language="pt", group=group))


CORPORA = {
    "hu-baths": partial(model_written, "hu-baths"),
    "fi-ski": partial(model_written, "fi-ski"),
    "zh-zhang": chinese_restaurants,
    "pt-reli": portuguese_books,
}
