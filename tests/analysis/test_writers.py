import csv
import json
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from xlmrsa_spacy.analysis import writers
from xlmrsa_spacy.analysis.inputs import Reviews, with_results
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.io.atomic import whole_file
from xlmrsa_spacy.io.reading import Saved, Table
from xlmrsa_spacy.io.rows import Header
from xlmrsa_spacy.io.spreadsheets import guard_formula, unguard_formula
from xlmrsa_spacy.records import make_aspect, overall_verdict
from xlmrsa_spacy.verdicts import category_verdicts

SUFFIXES = [".jsonl", ".csv", ".xlsx", ".parquet", ".spacy"]
FORMULAS = ["=1+1 soup", "+1 for the soup", "-soup", "@soup", "\t=soup", " =soup", "'=soup"]
INNER_FORMULAS = ["nice soup;=1+1;x", "a,\t@soup", "soup\r\n- cold", 'soup; "+1"', "soup;'=1"]


def find_soup(requests):
    """An analyzer for which any soup is good, and comes with bad service."""
    for text, *_ in requests:
        at = text.find("soup")
        aspects = [
            make_aspect(text, term=(at, at + 4), category="food", sentiment="positive", score=0.9),
            make_aspect(
                text, category="service", sentiment="negative", confidence=0.5, score=-0.25
            ),
        ] * (at >= 0)
        overall = overall_verdict({"positive": 0.75, "negative": 0.25})
        yield {
            "aspect_sentiment": aspects,
            "category_sentiment": category_verdicts(aspects),
            "overall_sentiment": overall if text else None,
            "detected_language": "en",
            "culture": "lang:en",
            "culture_shift": None,
        }


@pytest.fixture
def write(tmp_path):
    def run(rows, suffix, **options):
        source, output = tmp_path / "in.jsonl", tmp_path / f"out{suffix}"
        if isinstance(rows, pa.Table):
            pq.write_table(rows, source := tmp_path / "in.parquet")
        else:
            source.write_text("\n".join(map(json.dumps, rows)))
        reviews = Reviews([source], **options)
        with whole_file(output) as file:
            writers.find_writer(output, [source]).write(
                with_results(reviews, find_soup), reviews.columns, file
            )
        return output

    return run


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines_keep_the_row_and_add_the_extensions(write):
    row = {"ID": "007", "n": 10**30, "tags": [{"a": 1.5}], "odd": "\ud83d", "review": "Good soup"}
    [result] = find_soup([("Good soup", None)])
    saved = json.loads(write([row], ".jsonl").read_text(encoding="utf-8"))
    assert saved == {**row, "text": "Good soup", **result, "xlmrsa_format": 2}


def test_a_table_has_a_row_for_each_aspect_and_one_for_a_review_with_none(write):
    rows = csv_rows(write([{"id": "01", "text": "Good soup"}, {"id": "02", "text": ""}], ".csv"))
    assert [
        (r["id"], r["review_number"], r["term"], r["start_char"], r["category"]) for r in rows
    ] == [
        ("01", "1", "soup", "5", "food"),
        ("01", "1", "", "", "service"),
        ("02", "2", "", "", ""),
    ]


def test_a_column_with_one_of_our_names_is_kept_beside_ours(write):
    row = {"title": "Hm", "text": "soup", "Sentiment": "mine", "input_text": "also mine"}
    saved = json.loads(write([row], ".jsonl", text_columns=["title", "text"]).read_text())
    assert [saved[key] for key in ("text", "input_text", "input_input_text", "Sentiment")] == [
        *("Hm\n\nsoup", "also mine", "soup", "mine")
    ]
    flat = csv_rows(write([row], ".csv"))[0]
    assert (flat["input_Sentiment"], flat["sentiment"]) == ("mine", "positive")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_saved_results_read_back(write, suffix):
    texts = [
        *FORMULAS,
        *INNER_FORMULAS,
        "😀 soup\r\n\x1b[0m _x000D_ \0",
        "Nothing.",
        "",
        "Nothing.",
    ]
    rows = [{"=id": f"0{i}", "category": "hostel", "review": t} for i, t in enumerate(texts)]
    reviews = Reviews([write(rows, suffix)])
    assert reviews.analyzed
    for entry, row, result in zip(reviews, rows, find_soup((t, None) for t in texts), strict=True):
        assert (entry.text, entry.cells["=id"]) == (row["review"], row["=id"])
        assert entry.cells["category"] == "hostel"
        assert entry.result["aspect_sentiment"] == result["aspect_sentiment"]
        assert entry.result["category_sentiment"] == result["category_sentiment"]
        overall = entry.result["overall_sentiment"]
        assert (overall and overall["score"]) == (0.5 if entry.text else None)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_column_called_score_stays_the_users(write, suffix):
    [entry] = Reviews([write([{"score": "4", "text": "soup"}], suffix)])
    assert (entry.cells, entry.result["aspect_sentiment"][0]["score"]) == ({"score": "4"}, 0.9)


def test_in_a_table_of_the_first_format_score_is_the_users_column(root, tmp_path):
    first = (root / "tests/samples/format-1/results.csv").read_bytes()
    (path := tmp_path / "old.csv").write_bytes(first.replace(b"region", b"score"))
    entry = next(iter(Reviews([path])))
    assert (entry.cells, entry.result["aspect_sentiment"][0]["score"]) == ({"score": "north"}, None)


def test_a_record_keeps_every_key_and_any_label_of_a_classifier(write):
    path = write([{"text": "soup"}], ".jsonl")
    saved = json.loads(path.read_text())
    saved["aspect_sentiment"][0]["checked"] = True
    saved["overall_sentiment"] = overall_verdict({"joy": 0.75, "anger": 0.25})
    path.write_text(json.dumps(saved))
    [entry] = Reviews([path])
    assert entry.result == {name: saved[name] for name in entry.result}


def test_the_first_format_stays_readable(tmp_path):
    (tmp_path / "old.jsonl").write_text(
        '{"id": 1, "text": "Good soup", "aspect_sentiment": [{"term": "soup", "start_char": 5, '
        '"end_char": 9, "category": "food", "sentiment": "positive", "confidence": 0.9, "opinion": '
        '"Good", "opinion_start_char": 0, "opinion_end_char": 4, "sent_start_char": 0, '
        '"sent_end_char": 9}], "category_sentiment": {}, "overall_sentiment": null, '
        '"detected_language": "en", "culture": null, "culture_shift": null, "xlmrsa_format": 1}'
    )
    [entry] = Reviews([tmp_path / "old.jsonl"])
    assert entry.cells == {"id": 1}
    assert [(a["term"], a["opinion"]) for a in entry.result["aspect_sentiment"]] == [
        ("soup", "Good")
    ]


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        (".jsonl", '"xlmrsa_format": 2', '"xlmrsa_format": 3', "line 1: .*later release"),
        (".jsonl", '"start_char": 0', '"start_char": "x"', "line 1: .*was changed"),
        (".jsonl", '"score": 0.9, ', "", "line 1: .*incomplete"),
        (".csv", "1,soup,", "3,soup,", "line 4: review_number is '2' after 3"),
    ],
)
def test_results_that_cannot_be_trusted_are_refused(write, suffix, old, new, message):
    path = write([{"text": "soup"}, {"text": "more"}], suffix)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        Reviews([path])


def test_no_csv_cell_is_a_formula(write):
    rows = csv_rows(write([{"=x": "-3.5", "review": text} for text in FORMULAS], ".csv"))
    assert {row["review"] for row in rows} == {f"'{text}".replace("\t", "\t'") for text in FORMULAS}
    assert {row["'=x"] for row in rows} == {"-3.5"}


@pytest.mark.parametrize("separator", ",;\t")
def test_no_part_of_a_csv_cell_is_a_formula_under_another_separator(write, separator):
    path = write([{"review": text, "a;=b": text} for text in INNER_FORMULAS], ".csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    starts = {cell.lstrip(' "')[:1] for cell in cells if cell != "-0.25"}
    assert starts.isdisjoint("=+-@")


def test_the_first_format_had_no_guard_inside_a_cell(root, tmp_path):
    first = (root / "tests/samples/format-1/results.csv").read_bytes()
    (path := tmp_path / "old.csv").write_bytes(first.replace(b"\nnorth", b"\na;'=b"))
    assert next(iter(Reviews([path]))).cells == {"region": "a;'=b"}


@given(st.text("'\"=+-@ ;\t\r\n1a"))
def test_the_guard_comes_off_again(cell):
    assert unguard_formula(guard_formula(cell)) == cell


def test_no_xlsx_cell_is_a_formula(write):
    sheet = load_workbook(write([{"=x": text, "text": text} for text in FORMULAS], ".xlsx")).active
    assert {cell.value for cell in sheet["A"]} == {"=x", *FORMULAS}
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_results_too_long_for_a_sheet_leave_no_file(write, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 2)
    with pytest.raises(InputError, match="ends at 2 rows"):
        write([{"text": "soup"}], ".xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_parquet_columns_keep_one_type(write):
    rows = [
        {"n": 1, "x": 1, "mixed": 1, "long": 10**30, "text": "a"},
        {"n": None, "x": 0.5, "mixed": ["a"], "long": 1, "text": "b"},
    ]
    table = pq.read_table(write(rows, ".parquet"))
    assert table.select(["n", "x", "mixed", "long"]).to_pydict() == {
        "n": [1, None],
        "x": [1.0, 0.5],
        "mixed": ["1", '["a"]'],
        "long": [str(10**30), "1"],
    }
    assert table.schema.field("start_char").type == pa.int64()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_parquet_value_can_be_written(write, suffix):
    when = datetime(2026, 3, 4, tzinfo=UTC)
    values = {"when": when, "price": Decimal("1.5"), "nan": float("nan"), "id": 2**60 + 1}
    [entry] = Reviews([write(pa.Table.from_pylist([values | {"text": "a"}]), suffix)])
    assert datetime.fromisoformat(str(entry.cells["when"])) == when
    assert (str(entry.cells["price"]), str(entry.cells["id"])) == ("1.5", str(2**60 + 1))
    assert not entry.cells["nan"]


def test_parquet_keeps_its_types_even_when_analysed_again(write):
    when = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
    columns = {
        "score": pa.array([0.1, None], pa.float32()),
        "when": pa.array([when, None], pa.timestamp("ms", "Europe/Paris")),
        "exact": pa.array([10**18 + 1, 1], pa.timestamp("ns")),
        "price": pa.array([Decimal("1234567890123456789.10"), Decimal(1)], pa.decimal128(30, 2)),
        "stay": pa.array([1, 2], pa.duration("ms")),
        "at": pa.array([1, 2], pa.time32("ms")),
        "stars": pa.array([1, 5], pa.int8()),
        "id": pa.array([2**64 - 1, 1], pa.uint64()),
        "key": pa.array([b"\xff", b""]),
        "tags": pa.array([["a"], []]),
        "none": pa.array([None, None], pa.date32()),
    }
    table = pa.table(columns | {"text": ["a", "b"]})
    for _ in range(2):
        table = pq.read_table(write(table, ".parquet"))
        for name, column in columns.items():
            assert table[name.replace("score", "input_score")].combine_chunks().equals(column), name


def test_a_docbin_has_extensions_spans_and_the_row(write):
    [doc] = DocBin().from_disk(write([{"id": 7, "text": "Good soup"}], ".spacy")).get_docs(Vocab())
    assert [aspect["category"] for aspect in doc._.aspect_sentiment] == ["food", "service"]
    assert [(span.text, span.label_) for span in doc.spans["xlmrsa_aspects"]] == [
        ("soup", "positive")
    ]
    assert doc.user_data["xlmrsa_row"]["id"] == 7


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_very_long_review_is_written_once_and_reads_back(write, suffix):
    texts = ["soup".ljust(5_000, "."), "soup".ljust(5_001, ".")]
    path = write([{"id": "a", "review": text} for text in texts], suffix)
    rows = [row.cells for row in Table(path, header=Header(), saved=Saved())]
    for column in "review", "text":
        assert [row[column] or "" for row in rows] == [texts[0], texts[0], texts[1], ""]
    assert [row["id"] for row in rows] == ["a"] * 4
    assert [(e.cells["review"], e.text, e.result["aspect_sentiment"]) for e in Reviews([path])] == [
        (text, text, next(find_soup([(text, None)]))["aspect_sentiment"]) for text in texts
    ]


def test_the_row_with_a_long_text_may_move_but_not_go(write):
    path = write([{"text": (text := "soup".ljust(5_001, "."))}], ".csv")
    header, first, second = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(header + second + first)
    assert [entry.text for entry in Reviews([path])] == [text]
    path.write_bytes(header + second)
    with pytest.raises(InputError, match="line 2: review 1 has no text"):
        Reviews([path])


def test_long_rows_make_shorter_row_groups(write, monkeypatch):
    monkeypatch.setattr(writers, "_GROUP_CHARACTERS", 1500)
    saved = pq.read_metadata(write([{"text": "a" * 1000}] * 5, ".parquet"))
    assert [saved.row_group(i).num_rows for i in range(saved.num_row_groups)] == [2, 2, 1]


def test_a_long_id_among_fractions_keeps_its_digits(write):
    rows = [{"a": a, "b": b, "text": "ok"} for a, b in [(2**53 + 1,) * 2, (1, 1), (1.5, 2)]]
    assert pq.read_table(write(rows, ".parquet"), columns=["a", "b"]).to_pydict() == {
        "a": ["9007199254740993", "1", "1.5"],
        "b": [9007199254740993, 1, 2],
    }


def test_json_has_null_for_what_is_no_finite_number(write):
    table = pa.table({"x": [float("inf")], "y": [[float("nan"), 1.5]], "text": ["a NaN"]})
    saved = json.loads(write(table, ".jsonl").read_text())
    assert (saved["x"], saved["y"], saved["text"]) == (None, [None, 1.5], "a NaN")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_saved_results_take_only_the_text_column_that_they_had(write, suffix):
    path = write([{"title": "Hm", "review": "Good soup"}], suffix)
    for name in "review", "text":
        assert [entry.text for entry in Reviews([path], text_columns=[name])] == ["Good soup"]
    with pytest.raises(InputError, match="another text than --text-column 'title'"):
        Reviews([path], text_columns=["title"])


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize(
    ("saved", "column", "culture"),
    [("JP", None, "JP"), ("lang:fr", None, "lang:fr"), ("lang:en", None, None), ("JP", "at", "DE")],
)
def test_a_given_culture_is_carried_forward(write, suffix, saved, column, culture):
    path = write([{"at": "DE", "text": "soup"}], suffix)
    path.write_bytes(path.read_bytes().replace(b"lang:en", saved.encode()))
    [(_, request)] = with_results(Reviews([path]), iter, context_column=column)
    assert request.culture == culture


def test_a_column_that_already_has_the_prefix_is_not_taken_for_the_renamed_one(cli, tmp_path):
    (tmp_path / "in.csv").write_text("text,score,input_score\nBad soup,1,5\n")
    cli("analyze", tmp_path / "in.csv", "-o", tmp_path / "a.csv")
    [entry] = Reviews([tmp_path / "a.csv"])
    assert entry.cells == {"score": "1", "input_score": "5"}
