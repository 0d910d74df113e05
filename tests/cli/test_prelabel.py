import csv
import json
from pathlib import Path

import pytest

from xlmrsa_spacy.corpora.docbin import read_corpus

SENTENCES = ["The pizza was excellent.", "The waiter was rude.", "The room was dirty."]


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second, third = SENTENCES
    Path("reviews.csv").write_text(
        f"category,review\nbooks,{first} {second}\ntoys,{third} {first}\ntoys,:-)\n"
    )


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["labels.xlsx", "labels.csv"])
def test_each_sentence_comes_back_once_with_its_labels_and_review(cli, small, name):
    cli("prelabel", "reviews.csv", "-o", name)
    assert "Everything was kept and aligned." in cli("convert", name, "-o", "a.spacy")
    found = {review.text: review for review in read_corpus("a.spacy")}
    assert sorted(found) == sorted(SENTENCES)
    keys = "term", "start_char", "category", "sentiment"
    for text, review in found.items():
        predicted = [[aspect[key] for key in keys] for aspect in small(text)._.aspect_sentiment]
        assert [[aspect[key] for key in keys] for aspect in review.aspects] == predicted != []
    first, second, third = (found[text].group for text in SENTENCES)
    assert first == second != third


def test_a_second_round_has_other_sentences(cli):
    cli("prelabel", "reviews.csv", "-o", "a.csv", "--count", 2)
    cli("prelabel", "reviews.csv", "-o", "b.csv", "--exclude", "a.csv")
    first, second = ({row["text"] for row in rows(name)} for name in ("a.csv", "b.csv"))
    assert (len(first), second) == (2, {*SENTENCES} - first)
    with pytest.raises(SystemExit, match="no sentence left"):
        cli("prelabel", "reviews.csv", "-o", "c.csv", "--exclude", "a.csv", "--exclude", "b.csv")


def test_the_sentences_of_a_labelled_review_are_left_out(cli):
    Path("test.csv").write_text(f"text,overall\n{SENTENCES[0]}  {SENTENCES[1]},neutral\n")
    cli("prelabel", "reviews.csv", "-o", "a.csv", "--exclude", "test.csv")
    assert {row["text"] for row in rows("a.csv")} == {SENTENCES[2]}


def test_a_fragment_keeps_its_column(cli):
    Path("sides.csv").write_text("liked,disliked\nthe view,the shower\n")
    cli("prelabel", "sides.csv", "-o", "a.csv")
    assert {row["text"] for row in rows("a.csv")} == {"Pros: the view", "Cons: the shower"}


def test_tasks_come_with_a_config_of_the_users_categories(cli):
    cli("prelabel", "reviews.csv", "-o", "tasks.json", "--categories", "meals,parking")
    assert len(json.loads(Path("tasks.json").read_bytes())) == 3
    config = Path("tasks.xml").read_text()
    assert config.count("<Label ") == 9
    assert all(f'"{name}: neutral"' in config for name in ("meals", "parking", "other"))
    with pytest.raises(SystemExit, match=r"no labelled text.*\s+3  task not submitted"):
        cli("convert", "tasks.json", "-o", "a.spacy")


def test_corrections_are_not_overwritten(cli):
    cli("prelabel", "reviews.csv", "-o", "a.csv")
    with pytest.raises(SystemExit, match="corrections"):
        cli("prelabel", "reviews.csv", "-o", "a.csv", "--count", 1)
    assert len({row["text"] for row in rows("a.csv")}) == 3
    with pytest.raises(SystemExit, match="also an input"):
        cli("prelabel", "reviews.csv", "-o", "a.csv", "--exclude", "a.csv", "--force")
    with pytest.raises(SystemExit, match=r"End it with \.xlsx"):
        cli("prelabel", "reviews.csv", "-o", "a.txt")


def test_results_convert_with_their_corrections_and_without_the_users_columns(cli):
    cli("analyze", "reviews.csv", "-o", "a.jsonl")
    results = [json.loads(line) for line in Path("a.jsonl").read_text().splitlines()]
    results[0]["aspect_sentiment"][0] |= {"term": None, "sentiment": "neutral"}
    Path("a.jsonl").write_text("".join(json.dumps(own) + "\n" for own in results * 2))
    summary = cli("convert", "a.jsonl", "-o", "a.spacy")
    assert ("model-labelled" in summary, "not used" in summary) == (True, False)
    keys = "term", "category", "sentiment", "opinion"
    for review, result in zip(read_corpus("a.spacy"), results, strict=True):
        assert [[aspect[key] for key in keys] for aspect in review.aspects] == [
            [aspect[key] for key in keys] for aspect in result["aspect_sentiment"]
        ]
