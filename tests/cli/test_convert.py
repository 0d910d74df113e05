import json
import re
from pathlib import Path

import pytest

from xlmrsa_spacy.cli import main
from xlmrsa_spacy.corpora.conversion import read_labels
from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.corpora.report import Report

HEADER = "text,term,category,sentiment\n"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text(HEADER + "".join(f"Bus {i},bus,Timing,pos\n" for i in range(20)))


def convert(arguments):
    with pytest.raises(SystemExit) as stop:
        main(["convert", *arguments.split()])
    return stop.value.code


def test_several_formats_become_one_corpus_with_a_report(capsys):
    Path("more.txt").write_text(
        "Fine teapot .####[['tea', 'drinks', 'positive']]\nOk .####[['jam', 'food', 'neutral']]"
    )
    assert convert("own.csv more.txt -o all.spacy --language en --report report.json") == 0
    reviews = list(read_corpus("all.spacy"))
    assert [review.source for review in reviews] == ["own"] * 20 + ["more"] * 2
    assert {review.language for review in reviews} == {"en"}
    assert capsys.readouterr().out.splitlines() == [
        "all.spacy: texts 22, aspects 21, with a term 21",
        "  categories: 'Timing' 20, 'drinks' 1",
        "      1  term not found in its text: aspect left out (more.txt:2)",
        "      1  term starts or ends inside a token: kept ('tea')",
    ]
    report = json.loads(Path("report.json").read_text())
    assert report["term not found in its text: aspect left out"] == {"more.txt:2": 1}


def test_a_dev_set_is_cut_from_the_corpus():
    assert convert("own.csv -o train.spacy --dev-output dev.spacy --dev-share 0.25") == 0
    train, dev = ({r.text for r in read_corpus(f"{name}.spacy")} for name in ("train", "dev"))
    assert (len(train), len(dev), len(train | dev)) == (15, 5, 20)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("own.csv bad.csv -o old.spacy", "bad.csv, line 2: the sentiment 'good'"),
        ("empty.csv -o old.spacy", "no labelled text in empty.csv"),
        ("own.csv -o own.csv", "must be a file whose name ends in .spacy"),
        ("own.csv -o old.spacy --report own.csv", "own.csv is also an input"),
        ("own.csv -o old.spacy --report bad.csv", "must be a file whose name ends in .json"),
        ("own.csv -o old.spacy --dev-output old.spacy", "Name two files"),
        ("own.csv -o old.spacy --dev-share 0.2", "needs --dev-output"),
        ("own.csv -o old.spacy --dev-output dev.spacy --dev-share 10", "between 0 and 1"),
        ("one.csv -o old.spacy --dev-output dev.spacy", "Nothing can be held out"),
    ],
)
def test_bad_input_changes_no_file(arguments, message):
    Path("bad.csv").write_text(HEADER + "Bus,bus,Timing,good")
    Path("one.csv").write_text(HEADER + "Bus,bus,Timing,neutral")
    Path("empty.csv").write_text(HEADER)
    convert("one.csv -o old.spacy")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in convert(arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_two_examples_in_the_docs_say_the_same():
    page = (Path(__file__).parents[2] / "docs/corpora.md").read_text(encoding="utf-8")
    for suffix, content in re.findall(r"```(csv|jsonl)\n(.*?)```", page, re.DOTALL):
        Path(f"labels.{suffix}").write_text(content, encoding="utf-8")
        assert convert(f"labels.{suffix} -o {suffix}.spacy") == 0
    reviews = list(read_corpus("csv.spacy"))
    assert reviews == list(read_corpus("jsonl.spacy"))
    assert [len(review.aspects) for review in reviews] == [2, 1, 0]


def test_results_of_liked_and_disliked_columns_get_their_headings(cli, tmp_path):
    table, saved = tmp_path / "in.csv", tmp_path / "out.jsonl"
    table.write_text("pros,cons\npool,the shower\n,noise\n")
    cli("analyze", table, "-o", saved)
    reviews = read_labels([saved], Report())
    assert [review.text for review in reviews] == ["Pros: pool\n\nCons: the shower", "Cons: noise"]
    found = [
        (r.text[a["start_char"] : a["end_char"]], a["sentiment"])
        for r in reviews
        for a in r.aspects
    ]
    assert found == [("pool", "positive"), ("shower", "negative"), ("noise", "negative")]
