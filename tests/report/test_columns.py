from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlmrsa_spacy.analysis.schema import Entry
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.report.columns import read_months, read_ratings
from xlmrsa_spacy.report.dates import first_day, read_month


def entries(*cells):
    return [
        Entry(Place("line", i), {"Col": cell}, "Fine.") for i, cell in enumerate(cells, start=2)
    ]


def months(*cells, order=None):
    values = read_months(entries(*cells), "col", order=order).values
    return [month and f"{first_day(month):%Y-%m}" for month in values]


@pytest.mark.parametrize(
    "cell",
    [
        *(
            date(2026, 8, 5),
            datetime(2026, 8, 5, 23),
            46239,
            "46239,5",
            1785888000,
            "1785888000000",
        ),
        *(
            "2026-08-05",
            "2026-08-31T23:59:59.5-05:00",
            "2026/8/5",
            "2026-08",
            "20260805",
            "08/2026",
        ),
        *("8/25/2026 3:54 PM", "8/25/26", "25.08.2026", "25-08-2026 10:00", "２０２６年８月５日"),
        *("Aug-26", "août-26", "08.25.2026"),
        *("Aug 2026 •", "August 5th, 2026", "5-Aug-26", "Wed Aug 05 12:00:00 +0000 2026"),
        *("Avis déposé le 5 août 2026", "5 de agosto de 2026", "5. August 2026", "5 AĞUSTOS 2026"),
        *("5 августа 2026 г.", "٥ أغسطس ٢٠٢٦", "2026년 8월 5일", "mar. 4 aout 2026"),
    ],
)
def test_the_month_of_a_date(cell):
    assert months(cell) == ["2026-08"]


@pytest.mark.parametrize(
    "cell", ["3 weeks ago", "2026", "2026-13-01", "jui 2026", "Apr 26", "26-Apr", "n/a", 4, None]
)
def test_what_is_no_date(cell):
    assert read_month(cell) == {}


@given(st.text("0123456789-/.: tamr٣²", max_size=20) | st.integers() | st.floats())
def test_no_cell_is_an_error(cell):
    assert all(1990 <= first_day(month).year < 2100 for month in read_month(cell).values())


def test_the_other_dates_or_the_option_settle_the_order():
    assert months("03/04/2026", "25/04/2026") == ["2026-04", "2026-04"]
    assert months("03/04/2026", "04/25/2026") == ["2026-03", "2026-04"]
    assert months("03.04.2026", "04.25.2026") == ["2026-03", "2026-04"]
    assert months("03.04.2026", "25.04.2026") == ["2026-04", "2026-04"]
    assert months("03/04/2026", order="month-first") == ["2026-03"]


@pytest.mark.parametrize(
    ("cells", "order", "message"),
    [
        (["2026-01-01", "03/04/2026"], None, "line 3: '03/04/2026' could be either.*--date-order"),
        (["25/04/2026", "04/25/2026"], None, "line 2.*day-first; line 3.*month-first"),
        (["03.04.2026"], None, "could be either"),
        (["25/04/2026"], "month-first", "line 2.*is day-first"),
        (["soon", "later", "2026-01-01"], None, "line 2: 'soon' holds no date"),
    ],
)
def test_a_doubtful_date_is_not_guessed(cells, order, message):
    with pytest.raises(InputError, match=message):
        months(*cells, order=order)


def test_rows_with_no_date_are_counted():
    column = read_months(entries("2026-01-01", "2026-01-02", "", "n/a"), "col", order=None)
    assert column.note == "Rows with no date: 2. The first that could not be read is in line 5."


def test_ratings_are_read_as_people_write_them():
    column = read_ratings(entries("7,5", 10, "Note de 9,0", "n/a", None), "col", scale=(1, 10))
    assert column.values == pytest.approx([7.5, 10, 9, None, None])
    assert column.note.startswith("Rows with no rating: 2.")


def test_a_rating_outside_the_scale_is_not_left_out():
    with pytest.raises(InputError, match=r"line 3: .*outside the scale.*--scale"):
        read_ratings(entries("4", "9"), "col", scale=(1, 5))


def test_a_short_year_goes_where_it_keeps_the_dates_together():
    assert months("26/03/04", "26/04/25") == ["2026-03", "2026-04"]
    assert months("04/03/26", "25/04/26") == ["2026-03", "2026-04"]
    assert months("26-Mar-04", "26-Apr-25") == ["2026-03", "2026-04"]
    assert months("25/08/26", order="year-first") == ["2025-08"]
    with pytest.raises(InputError, match="--date-order day-first or year-first"):
        months("25/08/26")
