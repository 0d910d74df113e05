import pytest

from xlmrsa_spacy.finetuning.labels import read_reviews, split_reviews
from xlmrsa_spacy.gold import Review


@pytest.mark.parametrize(
    ("last_row", "masked"),
    [
        ("We waited.,,service,negative", [False, False]),
        ("We waited.,,,", [True, True]),
        ("We waited.,,,negative", [True, True]),
    ],
)
def test_labels_without_implicit_aspects_do_not_teach_that_there_are_none(
    tmp_path, last_row, masked
):
    file = tmp_path / "labels.csv"
    file.write_text(f"text,term,category,sentiment\nGood soup.,soup,food,positive\n{last_row}\n")
    assert ["implicit" not in review.complete for review in read_reviews(str(file))] == masked


def test_a_corpus_gives_its_reviews(toy_corpus, toy_reviews):
    assert [own.aspects for own in read_reviews([toy_corpus])] == [r.aspects for r in toy_reviews]


def test_no_copy_of_a_held_out_text_trains(toy_reviews):
    train, held_out = split_reviews(toy_reviews * 2, 0.2, seed=0)
    assert len(held_out) == 14
    assert {own.text for own in train}.isdisjoint(own.text for own in held_out)


def test_spellings_of_a_category_become_the_commonest(tmp_path):
    names = ["check_in", "check-in", "Check in", "check-in"]
    rows = "".join(f"Desk {n} was slow,Desk,{name},negative\n" for n, name in enumerate(names))
    (path := tmp_path / "labels.csv").write_text(f"text,term,category,sentiment\n{rows}")
    with pytest.warns(UserWarning, match="2  category merged"):
        assert {review.aspects[0]["category"] for review in read_reviews(path)} == {"check-in"}


def test_a_label_that_is_left_out_is_reported(tmp_path):
    (path := tmp_path / "labels.csv").write_text("text,term,sentiment\nGood soup.,tea,positive\n")
    with pytest.warns(UserWarning, match="labels.csv:2"):
        read_reviews(path)


def test_the_csv_of_analyze_loses_its_guards(tmp_path):
    header = "text,term,start_char,end_char,sentiment,xlmrsa_format"
    (path := tmp_path / "labels.csv").write_text(f"{header}\n'- Good soup,soup,7,11,positive,2\n")
    with pytest.warns(UserWarning, match="not used"):
        (review,) = read_reviews(path)
    assert (review.text, review.aspects[0]["start_char"]) == ("- Good soup", 7)


def test_an_empty_corpus_is_named(untrained):
    with pytest.raises(ValueError, match="the corpus is empty"):
        untrained([Review("")])
