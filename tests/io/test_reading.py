import pytest
from openpyxl import Workbook

from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.io.reading import read_table
from xlmrsa_spacy.io.rows import Row

CLEAN = 'text,stars\n"Très bon, très cher.",4\nDie Soße war kalt.,2\n'
CELLS = [
    {"text": "Très bon, très cher.", "stars": "4"},
    {"text": "Die Soße war kalt.", "stars": "2"},
]


def read(tmp_path, content, *, name="table.csv", encoding="utf-8", **options):
    path = tmp_path / name
    path.write_bytes(content.encode(encoding))
    return list(read_table(path, required=["text"], **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("text,stars", " Text ,STARS"),
        "Export of 3 May\n\n" + CLEAN + ",\n\n",
        "sep=;\ntext;stars;\nTrès bon, très cher.;4;\nDie Soße war kalt.;2;\n",
        'text, stars\n"Très bon, très cher.", 4\nDie Soße war kalt., 2\n',
        "stars\ttext\n4\tTrès bon, très cher.\n2\tDie Soße war kalt.",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, encoding):
    assert [row.cells for row in read(tmp_path, content, encoding=encoding)] == CELLS


def test_windows_arabic(tmp_path):
    text = "الغرفة نظيفة جدا والموظفون ودودون"
    assert read(tmp_path, f"text\n{text}\n", encoding="cp1256") == [Row(2, {"text": text})]


def test_a_row_knows_the_line_on_which_it_starts(tmp_path):
    assert read(tmp_path, 'text,stars\n"one\ntwo",1\n\nthree\n') == [
        Row(2, {"text": "one\ntwo", "stars": "1"}),
        Row(5, {"text": "three", "stars": ""}),
    ]


def test_quoting_can_be_off(tmp_path):
    rows = read(tmp_path, 'text\tstars\n"Fresh, they said\t1\nfine\t3\n', quoted=False)
    assert [row.cells["text"] for row in rows] == ['"Fresh, they said', "fine"]


def test_json_lines_keep_their_types(tmp_path):
    rows = read(tmp_path, '{"Text": "a", "tags": [1]}\n\n{"text": "b"}', name="table.jsonl")
    assert rows == [Row(1, {"text": "a", "tags": [1]}), Row(3, {"text": "b"})]


def test_excel(tmp_path):
    workbook = Workbook()
    for values in (["Export"], ["Text", "Stars"], ["good", 4], [], ["bad", None]):
        workbook.active.append(values)
    workbook.save(tmp_path / "table.xlsx")
    assert list(read_table(tmp_path / "table.xlsx", required=["text"])) == [
        Row(3, {"text": "good", "stars": "4"}),
        Row(5, {"text": "bad", "stars": ""}),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "review,stars\ngood,4\n", r"t\.csv, line 1: expected a header.*'text'.*review"),
        ("t.csv", "text,Text\na,b\n", "line 1: more than one column is named 'text'"),
        ("t.csv", "text,stars\nok,3\ngood, cheap,4\n", "line 3: 3 cells, but the header has 2"),
        ("t.csv", 'text,stars\nok,3\n"good,4\nbad,1\n', "line 3: .*quotation marks"),
        pytest.param("t.csv", "text\n" + "a" * 140_000, "line 2: .*131,072", id="long cell"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("t.jsonl", '["a"]\n', "line 1: expected a JSON object with 'text'"),
        ("t.json", '[{"text": "a"}, {"text": }]', "item 2: not valid JSON"),
        ("t.parquet", "text\ngood\n", "not a Parquet file"),
        ("t.xlsx", "text\ngood\n", "not an Excel workbook"),
    ],
)
def test_a_bad_table_is_named_with_its_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name=name)


@pytest.mark.parametrize("padding", [0, *range(2**16 - 40, 2**16 - 10, 5)])
def test_half_an_emoji_in_json_becomes_the_replacement_character(tmp_path, padding):
    text = "a" * padding + r"\udc00 \uD83D\uDE00 \\ud800 \ud800\u00e9"
    [row] = read(tmp_path, f'[{{"text": "{text}"}}]', name="table.json")
    assert row.cells["text"][padding:] == "\ufffd 😀 \\ud800 \ufffdé"
