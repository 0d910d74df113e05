import pytest

from xlmrsa_spacy.analysis.schema import Entry
from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.report.page import render_page
from xlmrsa_spacy.report.sections import coverage_rows, group_rows, ranked_categories
from xlmrsa_spacy.report.tally import Tally

TASTY = ("Tasty soup.", "soup", "Tasty", "food", "positive")
DIRTY = ("Dirty towels.", "towels", "Dirty", "cleanliness", "negative")
SUBJECTS = [None, "cleanliness"]


def fill(tally, review, *, dirty, of, month=None, **cells):
    for i in range(of):
        clauses = (DIRTY, TASTY) if i < dirty else (TASTY,)
        tally.add(*review(*clauses, **cells), month=month, rating=2 if i < dirty else 5)


def test_a_review_counts_once_on_each_side(review):
    tally = Tally()
    tally.add(*review(TASTY, TASTY, ("Cold soups.", "soups", "Cold", "food", "negative"), DIRTY))
    tally.add(*review(DIRTY))
    tally.add(
        Entry(Place("line", 2), {}, ""),
        {**review(DIRTY)[1], "aspect_sentiment": [], "overall_sentiment": None},
    )
    assert {key: figure.count for key, figure in tally.figures.items()} == {
        (None, "positive"): 1,
        (None, "negative"): 1,
        ("food", "positive"): 1,
        ("food", "negative"): 1,
        ("cleanliness", "negative"): 2,
    }
    assert (tally.all.reviews.count, tally.wordless) == (2, 1)
    assert ranked_categories(tally) == ["cleanliness", "food"]


def test_unhappy_reviews_with_no_complaint_are_counted_by_language(review):
    tally = Tally(scale=(6, 1))
    tally.add(*review(DIRTY), rating=1)
    tally.add(*review(TASTY), rating=1)
    tally.add(*review(TASTY), rating=6)
    tally.add(*review(TASTY, overall="negative", language="he"))
    rows = [(name, own.unhappy.count, own.unexplained.count) for name, own in coverage_rows(tally)]
    assert rows == [(None, 3, 2), ("en", 2, 1), ("he", 1, 1)]


def test_only_a_long_text_that_recurs_is_a_repeat(review):
    tally = Tally()
    for _ in range(3):
        tally.add(*review(TASTY))
        tally.add(*review(TASTY, DIRTY, DIRTY))
    assert (tally.all.reviews.count, tally.repeats.count) == (6, 2)


def test_groups_are_compared_and_small_ones_are_not(review):
    tally = Tally(group_by=["hotel"])
    fill(tally, review, dirty=10, of=99, hotel="Harbour")
    fill(tally, review, dirty=0, of=1, hotel=" HARBOUR ")
    fill(tally, review, dirty=50, of=100, hotel="Old Town")
    fill(tally, review, dirty=3, of=3, hotel=None)
    rows = group_rows("hotel", tally.groups["hotel"], SUBJECTS)
    assert [(row.name, row.too_small, row.shares["cleanliness"].differs) for row in rows] == [
        ("Old Town", False, 1),
        ("Harbour", False, -1),
        ("(unknown)", True, 0),
    ]
    interval = rows[0].shares["cleanliness"].interval
    assert 0.3 < interval["low"] < interval["value"] == 0.5 < interval["high"] < 0.7
    assert rows[0].rating["value"] == pytest.approx(3.5)


def test_a_long_tail_of_groups_is_one_row(review):
    tally = Tally(group_by=["id"])
    for i in range(50):
        fill(tally, review, dirty=1, of=1, id=i)
    *shown, rest = group_rows("id", tally.groups["id"], SUBJECTS)
    assert (len(shown), rest.name, rest.shares[None].figure.count) == (12, "38 others together", 38)


def marks(tally, column):
    shares = (
        row.shares["cleanliness"] for row in group_rows(column, tally.groups[column], SUBJECTS)
    )
    return [(share.differs, share.may_be_language) for share in shares]


def test_a_difference_that_language_explains_is_not_called_reliable(review):
    tally = Tally(group_by=["country", "Language"])
    for country, english, hebrew in ("UK", 200, 50), ("Israel", 50, 200):
        fill(tally, review, dirty=english // 2, of=english, country=country, language="en")
        fill(tally, review, dirty=hebrew // 10, of=hebrew, country=country, language="he")
    assert marks(tally, "country") == [(0, 1), (0, -1)]
    assert marks(tally, "Language") == [(1, 0), (-1, 0)]
    page = render_page(tally, title="")
    assert (page.count("▽</i>"), page.count("△ and ▽ may be due to language")) == (2, 1)


def test_a_difference_within_each_language_is_reliable(review):
    tally = Tally(group_by=["country"])
    for language in "en", "he":
        fill(tally, review, dirty=50, of=100, country="UK", language=language)
        fill(tally, review, dirty=10, of=100, country="Israel", language=language)
    assert marks(tally, "country") == [(1, 0), (-1, 0)]
    assert "△" not in render_page(tally, title="")
