"""What is written for a person to correct is read back the same."""

import json
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from xlmrsa_spacy.corpora.conversion import read_labels
from xlmrsa_spacy.corpora.report import Report
from xlmrsa_spacy.gold import Review
from xlmrsa_spacy.labelling.label_studio import write_config, write_tasks
from xlmrsa_spacy.labelling.spreadsheet import write_table, write_workbook
from xlmrsa_spacy.records import make_aspect

CATEGORIES = ["food", '=A1, <b> & "co"']
TERMS = {
    "=1+1 tea;=2 @tea": [(1, 4), (13, 16)],
    "'- 😀 tea, _x0041_ \x07 more tea": [(25, 28)],
    "-5 for the 007 menu, 1/2": [(11, 14), (0, 2), None],
    "这个房间很大，房间很脏": [(2, 4)],
    "We left at noon.": [],
}
REVIEWS = [
    Review(
        text,
        [
            make_aspect(text, term=term, category=CATEGORIES[i % 2], sentiment="negative")
            for i, term in enumerate(terms)
        ],
        frozenset({"terms", "implicit"}),
        group=f"review {len(terms)}",
        source="labels",
    )
    for text, terms in TERMS.items()
]


@pytest.fixture
def workbook(tmp_path):
    with (path := tmp_path / "labels.xlsx").open("wb") as file:
        write_workbook(REVIEWS, CATEGORIES, file)
    return path


def read_back(path):
    reviews = read_labels([path], report := Report())
    assert report.places == {}
    return reviews


def test_a_workbook_has_only_text_and_is_read_back(workbook):
    cells = [cell for sheet in load_workbook(workbook) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert read_back(workbook) == REVIEWS


def test_a_csv_file_is_guarded_and_read_back(tmp_path):
    with (path := tmp_path / "labels.csv").open("wb") as file:
        write_table(REVIEWS, file)
    assert path.read_text("utf-8").splitlines()[1].startswith("'=1+1 tea;'=2")
    assert read_back(path) == REVIEWS


@pytest.mark.parametrize(("term", "start"), [(None, None), ("more", 20)])
def test_a_corrected_term_is_not_overruled_by_its_old_place(workbook, term, start):
    book = load_workbook(workbook)
    assert book.active["E4"].value == "2"
    book.active["B4"] = term
    book.save(workbook)
    [aspect] = read_back(workbook)[1].aspects
    assert (aspect["term"], aspect["start_char"]) == (term, start)


def test_tasks_use_the_configs_labels_and_are_read_back_once_submitted(tmp_path):
    with (path := tmp_path / "labels.json").open("wb") as file:
        write_tasks(REVIEWS, file)
    with (config := tmp_path / "labels.xml").open("wb") as file:
        write_config(CATEGORIES, file)
    offered = {
        tag.get("name"): {choice.get("value") for choice in tag}
        for tag in ElementTree.parse(config).getroot()
    }
    tasks = json.loads(path.read_bytes())
    for task in tasks:
        task["annotations"] = task["predictions"]
        for result in task["predictions"][0]["result"]:
            assert {*result["value"][result["type"]]} <= offered[result["from_name"]]
    path.write_text(json.dumps(tasks))
    assert read_back(path) == REVIEWS
