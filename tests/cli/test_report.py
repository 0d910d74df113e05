import json
import re

import pytest

import xlmrsa_spacy
from xlmrsa_spacy.report import quotes

OPTIONS = [
    *("--date-column", "Date", "--group-by", "hotel", "--group-by", "language"),
    *("--rating-column", "rating", "--scale", 1, 10, "--title", "Our hotels"),
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(small, tmp_path, monkeypatch):
    for command in "analyze", "report":
        monkeypatch.setattr(f"xlmrsa_spacy.cli.{command}.load_on_device", lambda *_: small)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reviews(root):
    return root / "examples" / "reviews.csv"


@pytest.fixture
def without_places(inflated):
    """Gives the markup and the data of a page, less the file and row of each review."""

    def read(path):
        html = inflated(path.read_text("utf-8"))
        markup, data = re.split(r'id="evidence">(.*?)</script>', html)[:2]
        data = json.loads(data)
        for review in data["reviews"]:
            review[1] = data["values"][review[2][0]] = None
        return markup, data

    return read


@pytest.mark.parametrize("saved", ["a.jsonl", "a.csv", "a.xlsx", "a.parquet", "a.spacy"])
def test_saved_results_give_the_same_page_and_are_not_analysed_again(
    cli, reviews, tmp_path, monkeypatch, without_places, saved
):
    cli("report", reviews, *OPTIONS)
    cli("analyze", reviews, "--output", saved)
    monkeypatch.delattr("xlmrsa_spacy.cli.report.analyze_texts")
    cli("report", saved, *OPTIONS, "--output", "again.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert all(part in html for part in ("12 reviews", "Jan 2026 to Jun 2026", "6.7 out of 10"))
    assert without_places(tmp_path / "again.html") == without_places(tmp_path / "report.html")


def test_terms_are_grouped_by_a_topic_head_unless_no_model_is_wanted(
    cli, tmp_path, monkeypatch, without_places, topics_folder
):
    nlp = xlmrsa_spacy.load(topics_folder)
    for command in "analyze", "report":
        monkeypatch.setattr(f"xlmrsa_spacy.cli.{command}.load_on_device", lambda *_: nlp)
    texts = [f"the {term} was awful." for term in ("soup", "soup", "fish pie", "waiter")]
    (tmp_path / "a.txt").write_text("\n".join(texts))
    cli("analyze", "a.txt", "--output", "a.jsonl")
    cli("report", "a.jsonl", "--pipeline", topics_folder)
    _, data = without_places(tmp_path / "report.html")
    assert data["topics"] == [[["soup", "fish pie"], 3, 0], [["waiter"], 1, 0]]
    monkeypatch.setattr("xlmrsa_spacy.cli.report.load_on_device", lambda *_: pytest.fail("loaded"))
    cli("report", "a.jsonl", "--pipeline", topics_folder, "--no-topics")
    assert len(without_places(tmp_path / "report.html")[1]["topics"]) == 3


def test_a_page_that_holds_a_sample_says_so(cli, tmp_path, monkeypatch, without_places):
    monkeypatch.setattr(quotes, "MOST_REVIEWS", 5)
    (tmp_path / "a.txt").write_text("".join(f"Soup number {i} was great.\n" for i in range(20)))
    cli("report", "a.txt")
    html, data = without_places(tmp_path / "report.html")
    assert (data["total"], len(data["reviews"]), "random sample of 5." in html) == (20, 5, True)


def test_one_review_with_no_opinion_one_month_and_one_group(cli, tmp_path):
    (tmp_path / "a.csv").write_text("date,hotel,rating,review\n2026-01-01,A,5,Monday\n,,n/a,\n")
    cli("report", tmp_path / "a.csv", *OPTIONS)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert all(part in html for part in ("Too few to tell", "no words: 1", "no date: 1"))
    assert "could not be read is in a.csv, line 3" in html


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("review\ngood\n", ["--group-by", "land"], "--group-by is 'land', but the columns are"),
        ("review,day\ngood,3/4/2026\n", ["--date-column", "day"], "a.csv, line 2.*--date-order"),
        ("review\ngood\n", ["--output", "a.csv"], "end its name with .html"),
        ("review\n", [], "There is no review in a.csv"),
        ("id,review\n1,\n", [], "No review has any words"),
    ],
)
def test_a_mistake_writes_nothing(cli, tmp_path, content, arguments, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(SystemExit, match=message):
        cli("report", "a.csv", *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
