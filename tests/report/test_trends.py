import pytest

from xlmrsa_spacy.analysis.schema import Entry
from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.report.columns import read_months
from xlmrsa_spacy.report.dates import stray_months
from xlmrsa_spacy.report.tally import Tally
from xlmrsa_spacy.report.trends import trend

TASTY = ("Tasty soup.", "soup", "Tasty", "food", "positive")
DIRTY = ("Dirty towels.", "towels", "Dirty", "cleanliness", "negative")
SUBJECTS = [None, "cleanliness"]
JANUARY = 2026 * 12


def fill(tally, review, *, dirty, of, month=None, **cells):
    for i in range(of):
        clauses = (DIRTY, TASTY) if i < dirty else (TASTY,)
        tally.add(*review(*clauses, **cells), month=month, rating=2 if i < dirty else 5)


@pytest.mark.parametrize(
    ("late", "size", "rises"),
    [(40, 100, [0.3, 0.3]), (13, 100, []), (0, 100, [-0.1, -0.1]), (9, 9, None)],
)
def test_only_a_reliable_change_is_reported(review, late, size, rises):
    tally = Tally()
    for month in 0, 1, 3, 4, 5, 6:
        fill(tally, review, dirty=late if month > 3 else size // 10, of=size, month=JANUARY + month)
    found = trend(tally, SUBJECTS)
    assert [row.reviews.count for row in found.months] == [size, size, 0, size, size, size, size]
    assert (found.changes and [round(change.rise, 2) for change in found.changes]) == rises
    for change in found.changes or ():
        assert change.earlier == range(JANUARY, JANUARY + 4)
        assert change.recent == range(JANUARY + 4, JANUARY + 7)


@pytest.mark.parametrize("unfinished", [0, 2])
def test_a_jump_in_the_latest_month_is_found_though_the_next_has_begun(review, unfinished):
    tally = Tally()
    for month in range(6):
        fill(tally, review, dirty=18 if month == 5 else 3, of=32, month=JANUARY + month)
    fill(tally, review, dirty=0, of=unfinished, month=JANUARY + 6)
    first, second = trend(tally, SUBJECTS).changes
    assert (first.subject, second.subject) == ("cleanliness", None)
    assert first.recent == range(JANUARY + 5, JANUARY + 6 + bool(unfinished))
    assert (first.before.figure.count, first.after.figure.count) == (15, 18)


def test_groups_that_cancel_out_are_found_and_a_closed_one_is_no_news(review):
    tally = Tally(group_by=["hotel", "chain"])
    for month in range(6):
        for hotel, bad in ("A", month >= 3), ("B", month < 3):
            fill(tally, review, dirty=12 if bad else 1, of=16, month=JANUARY + month, hotel=hotel)
    for month, dirty in (0, 0), (1, 30):
        fill(tally, review, dirty=dirty, of=40, month=JANUARY + month, hotel="Closed")
    changes = trend(tally, ["cleanliness"]).changes
    assert [(c.column, c.group, c.rise) for c in changes] == [
        ("hotel", "A", 11 / 16),
        ("hotel", "B", -11 / 16),
    ]


def test_a_mistyped_year_too_near_to_tell_does_not_erase_the_trend(review):
    tally = Tally()
    for month in range(6):
        fill(tally, review, dirty=12 * (month >= 3), of=12, month=JANUARY + month)
    fill(tally, review, dirty=0, of=1, month=JANUARY + 13)
    assert trend(tally, SUBJECTS).changes[0].rise == 36 / 37


@pytest.mark.parametrize(
    ("others", "stray"),
    [
        ({432: 1}, {432}),
        ({17: 1, -24: 2}, {17, -24}),
        ({880: 50}, {880}),
        # A new season, a reopening, and a quiet spell before one.
        ({12: 1}, set()),
        ({30: 40}, set()),
        ({18: 1, 40: 40}, set()),
    ],
)
def test_stray_months(others, stray):
    counts = dict.fromkeys(range(6), 100) | others
    assert stray_months(month for month, n in counts.items() for _ in range(n)) == stray


@pytest.mark.parametrize("months", [[], [0], [0, 30, 60], range(0, 400, 12)])
def test_sparse_dates_near_each_other_are_not_stray(months):
    assert not stray_months(months) & set(range(120))


def test_stray_rows_are_named_apart_from_those_with_no_date():
    cells = ["2026-01-01"] * 20 + ["", "2062-06-01"]
    entries = [Entry(Place("line", i), {"day": cell}, "text") for i, cell in enumerate(cells)]
    months, note = read_months(entries, "day", order=None)
    assert months == [JANUARY] * 20 + [None, None]
    assert note.startswith("Rows with no date: 1. ")
    assert note.endswith("far from the rest: 1 (June 2062 in line 21).")
