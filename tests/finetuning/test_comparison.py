import pytest

from xlmrsa_spacy.evaluation.aspects import score_found
from xlmrsa_spacy.finetuning.comparison import GENERAL, OWN, compare_results, conclude
from xlmrsa_spacy.gold import Review
from xlmrsa_spacy.records import make_aspect

TEXT = "The soup was cold."
SOUP = make_aspect(TEXT, term=(4, 8), category="food", sentiment="negative")
IMPLICIT = make_aspect(TEXT, category="service", sentiment="negative")


def results(right, total=40):
    gold = Review(TEXT, [SOUP], frozenset({"terms", "implicit"}))
    return [(gold, [SOUP] if index < right else []) for index in range(total)]


def rows(texts, before, after):
    return compare_results(texts, results(before), results(after), categories=True)


def test_the_scores_are_those_of_evaluate():
    for row in rows(OWN, 10, 30):
        expected = [score_found(results(right))[row.task]["f"] for right in (10, 30)]
        assert [row.before, row.after] == pytest.approx(expected, abs=0.05)
        assert row.change["low"] < expected[1] - expected[0] < row.change["high"]


@pytest.mark.parametrize(
    ("own", "general", "words"),
    [
        ((10, 30), (30, 30), ["is better", "no clear loss"]),
        ((10, 11), (30, 29), ["may be chance", "no clear loss"]),
        ((10, 10), (30, 10), ["is no better", "worse on general reviews"]),
        ((30, 10), (10, 30), ["is no better", "no clear loss"]),
    ],
)
def test_the_conclusion(own, general, words):
    conclusion = conclude(rows(OWN, *own) + rows(GENERAL, *general))
    assert [word for word in words if word not in conclusion] == []


def test_texts_without_aspects_decide_nothing():
    empty = [(Review(TEXT, [], frozenset({"terms"})), [])] * 5
    assert (own := compare_results(OWN, empty, empty, categories=True)) == []
    assert "too few labels" in conclude(own + rows(GENERAL, 30, 30))


@pytest.mark.parametrize(("complete", "f1"), [({"terms"}, 100), ({"terms", "implicit"}, 66.7)])
def test_an_implicit_aspect_is_wrong_only_where_the_labels_list_them(complete, f1):
    found = [(Review(TEXT, [SOUP], frozenset(complete)), [SOUP, IMPLICIT])] * 3
    assert compare_results(OWN, found, found, categories=True)[-1][2:4] == ("triplets", f1)
