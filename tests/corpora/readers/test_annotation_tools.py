"""The exports of Label Studio, doccano and Prodigy."""

import json
from zipfile import ZipFile

import pytest

from xlmrsa_spacy.corpora.conversion import read_labels
from xlmrsa_spacy.corpora.report import Report
from xlmrsa_spacy.errors import InputError

TEXT = "Cold soup, kind staff."
SOUP, STAFF = (5, 9), (16, 21)
COLD_SOUP = ("soup", 5, "food", "negative", None)
KIND_STAFF = ("staff", 16, "service", "positive", None)
DISAGREE = "annotators disagree: the commonest version kept, or the latest of those"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def region(offsets, *names, id=None, kind="labels", text=TEXT):
    start, end = offsets
    value = {"start": start, "end": end, "text": text[start:end], kind: names}
    return {"id": id or f"r{start}", "type": kind, "to_name": "text", "value": value}


def annotation(*results, **fields):
    return {"result": results, "was_cancelled": False, "ground_truth": False, **fields}


def task(*annotations, text=TEXT, **fields):
    return {"id": 1, "data": {"text": text}, "annotations": annotations, **fields}


@pytest.fixture
def studio(read):
    return lambda *tasks: read("export.json", json.dumps(tasks))


@pytest.mark.parametrize(
    ("name", "category", "sentiment"),
    [
        ("food: negative", "food", "negative"),
        ("FOOD#QUALITY#Positive", "FOOD#QUALITY", "positive"),
        ("check-in_NEU", "check-in", "neutral"),
        ("Negative / wait time", "wait time", "negative"),
        ("POS terminal", "POS terminal", None),
        ("tempos", "tempos", None),
        ("NEG", None, "negative"),
        ("ASPECT", None, None),
        ("very negative", None, "negative"),
        ("food: SOMEWHAT_POSITIVE", "food", "positive"),
        ("Very negative: delivery", "delivery", "negative"),
        ("delivery negative", "delivery", "negative"),
        ("food-conflict", "food", None),
    ],
)
def test_a_label_gives_a_category_a_sentiment_or_both(read, labels, name, category, sentiment):
    [review], notes = read("all.jsonl", lines({"text": TEXT, "label": [[*SOUP, name]]}))
    assert labels(review) == [("soup", 5, category, sentiment, None)]
    assert ("aspect kept without a sentiment" in notes) == (sentiment is None)


def test_label_studio_regions_choices_and_relations(studio, labels):
    results = [
        region(SOUP, "food"),
        region(SOUP, "Negative", kind="choices"),
        region(SOUP, "price", id="again"),
        region(SOUP, "Positive", id="again", kind="choices"),
        region(STAFF, "service", id="one"),
        region(STAFF, "positive", id="other"),
        region((11, 15), "Opinion"),
        {"type": "relation", "from_id": "r11", "to_id": "one", "direction": "right"},
        {"type": "choices", "value": {"choices": ["Neutral", "ambiance: positive"]}},
        {"type": "textarea", "value": {"text": ["a remark"]}},
    ]
    [review], notes = studio(task(annotation(*results)))
    assert labels(review) == [
        COLD_SOUP,
        ("soup", 5, "price", "positive", None),
        (*KIND_STAFF[:4], "kind"),
        (None, None, "ambiance", "positive", None),
    ]
    assert (review.overall, notes) == ("neutral", {})
    assert review.complete == {"terms", "implicit", "opinions"}


def test_label_studio_reads_only_what_was_submitted(studio, labels):
    soup = region(SOUP, "food: negative")
    overruled = [{"id": 2, "accepted": True}, {"id": 1, "accepted": False}]
    reviews, notes = studio(
        task(text="Predicted.", predictions=[{"result": [soup]}], drafts=[{"result": [soup]}]),
        task(annotation(soup, was_cancelled=True), text="Skipped."),
        task(annotation(soup, reviews=[{"id": 1, "accepted": False}]), text="Rejected."),
        task(annotation(was_cancelled=True), annotation(soup, reviews=overruled)),
        task(annotation(), text="We left at noon."),
    )
    assert [labels(review) for review in reviews] == [[COLD_SOUP], []]
    assert reviews[1].complete == {"terms"}
    assert notes == {
        "task not submitted: left out": ["1"],
        "task skipped or rejected: left out": ["2", "3"],
    }


@pytest.mark.parametrize(
    ("versions", "kept", "disputed"),
    [
        ([("neg", 1, 1), ("neg", 2, 2), ("pos", 3, 3)], "negative", True),
        ([("neg", 1, 2), ("pos", 2, 1)], "negative", True),
        ([("neg", 1, 1), ("neg", 1, 2), ("pos", 1, 3)], "positive", False),
        ([("neg", 1, 1), ("neg", 2, 2), ("pos", "truth", 0)], "positive", False),
    ],
    ids=["majority", "latest", "second thoughts", "ground truth"],
)
def test_several_annotators_give_one_review(studio, versions, kept, disputed):
    annotations = (
        annotation(
            region(SOUP, name),
            completed_by={"id": person},
            updated_at=f"2026-01-0{day}",
            ground_truth=person == "truth",
        )
        for name, person, day in versions
    )
    [review], notes = studio(task(*annotations))
    assert [aspect["sentiment"] for aspect in review.aspects] == [kept]
    assert (DISAGREE in notes) == disputed


@pytest.mark.parametrize("start", [10, 12], ids=["code points", "code units"])
def test_label_studio_offsets_after_emoji(studio, labels, start):
    marked = region((start, start + 3), "neg")
    marked["value"]["text"] = "tea"
    [review], _ = studio(task(annotation(marked), text=" 😀😀 tea?? tea"))
    assert labels(review) == [("tea", 9, None, "negative", None)]


def test_label_studio_text_in_another_field(read):
    record = {"data": {"body": TEXT}, "annotations": [annotation()]}
    assert read("a.json", json.dumps([record]))[0][0].text == TEXT
    record["data"]["author"] = "Ann"
    with pytest.raises(InputError, match=r"'body', 'author'.*--text-column"):
        read("a.json", json.dumps([record]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[{"text": "Fine.", "annotation_id": 1, "lead_time": 2.0}]'),
        ("a.csv", "annotation_id,lead_time,sentiment,text\n1,2.0,Positive,Fine.\n"),
    ],
)
def test_label_studios_lossy_exports_are_refused(read, name, content):
    with pytest.raises(InputError, match="exported as JSON"):
        read(name, content)


@pytest.mark.parametrize(
    ("start", "unit"), [(13, None), (10, "code points"), (7, "grapheme clusters")]
)
def test_doccano_offsets_in_each_unit(read, labels, start, unit):
    record = {"text": "👨🏻‍🚒 cold noodles today", "label": [[start, start + 7, "food: neg"]]}
    [review], notes = read("admin.jsonl", lines(record))
    assert labels(review) == [("noodles", 10, "food", "negative", None)]
    assert [*notes] == ([f"offsets fit the words better as {unit}: read so"] if unit else [])


def test_doccano_counts_code_units_in_text_without_spaces(read, labels):
    [review], _ = read("a.jsonl", lines({"text": "😀这里服务好。", "label": [[4, 6, "pos"]]}))
    assert labels(review) == [("服务", 3, None, "positive", None)]


def test_doccano_relations_and_categories(read, labels):
    spans = [(*SOUP, "food"), (0, 4, "opinion"), (11, 15, "opinion")]
    entities = [
        {"id": i, "start_offset": start, "end_offset": end, "label": name}
        for i, (start, end, name) in enumerate(spans)
    ]
    relations = [{"id": 0, "from_id": 0, "to_id": 1, "type": "negative"}]
    reviews, notes = read(
        "all.jsonl",
        lines(
            {"id": 1, "text": TEXT, "entities": entities, "relations": relations, "Comments": []},
            {"id": 2, "text": "Too dear.", "entities": [], "cats": ["price: negative", "spam"]},
            {"id": 3, "text": "We left.", "entities": [[0, 2, "none"]]},
            {"id": 4, "text": "Not opened.", "entities": []},
        ),
    )
    assert [labels(review) for review in reviews] == [
        [(*COLD_SOUP[:4], "Cold")],
        [(None, None, "price", "negative", None)],
        [],
    ]
    assert sorted(notes.values()) == [["1"], ["2"], ["4"]]


def test_doccanos_zip_has_a_file_for_each_annotator(tmp_path, labels):
    names = {"admin": None, "ann": "food: neg", "bob": "food: neg", "eve": "food: pos"}
    with ZipFile(path := tmp_path / "export.zip", "w") as archive:
        for person, name in names.items():
            record = {"id": 1, "text": TEXT, "label": [[*SOUP, name]] if name else []}
            archive.writestr(f"{person}.jsonl", lines(record))
        archive.writestr("idle.jsonl", "")
    [review] = read_labels([path], report := Report())
    assert labels(review) == [COLD_SOUP]
    assert report.places == {DISAGREE: [f"{path}/bob.jsonl:1"]}
    path.write_text("text")
    with pytest.raises(InputError, match="not a zip"):
        read_labels([path], Report())


def span(offsets, label):
    return {"start": offsets[0], "end": offsets[1], "token_start": 0, "label": label}


def answered(*spans, text=TEXT, answer="accept", view="spans_manual", **fields):
    record = {"text": text, "_input_hash": 1, "_view_id": view, "answer": answer, **fields}
    return record | ({"spans": spans} if spans else {})


def test_prodigy_keeps_each_annotators_last_accepted_answer(read, labels):
    soup, staff = span(SOUP, "food: neg"), span(STAFF, "service: pos")
    reviews, notes = read(
        "db.jsonl",
        lines(
            answered(soup, staff, _annotator_id="ann", _timestamp=2),
            answered(soup, _annotator_id="ann", _timestamp=1),
            answered(staff, answer="reject", _annotator_id="bob", _timestamp=3),
            answered(text="Unclear.", answer="ignore"),
            answered(text="We left.", _timestamp=4),
        ),
    )
    assert [labels(review) for review in reviews] == [[COLD_SOUP, KIND_STAFF], []]
    assert [review.complete for review in reviews] == [{"terms"}] * 2
    assert sorted(notes.values()) == [["3"], ["4"]]


def test_prodigys_binary_answers_add_up_and_are_not_complete(read, labels):
    [review], _ = read(
        "db.jsonl",
        lines(
            answered(span(SOUP, "food: neg"), view="ner", _is_binary=True),
            answered(span(SOUP, "food: pos"), view="ner", _is_binary=True, answer="reject"),
            answered(span(STAFF, "service: pos"), view="ner", _is_binary=True),
            answered(view="choice", options=[{"id": 1, "text": "Neutral"}], accept=[1]),
        ),
    )
    assert labels(review) == [COLD_SOUP, KIND_STAFF]
    assert (review.complete, review.overall) == (set(), "neutral")


def test_prodigy_relations(read, labels):
    soup, cold = span(SOUP, "food"), span((0, 4), "OPINION")
    relation = {"head": 0, "child": 1, "head_span": cold, "child_span": soup, "label": "NEG"}
    [review], _ = read("db.jsonl", lines(answered(soup, cold, relations=[relation])))
    assert labels(review) == [(*COLD_SOUP[:4], "Cold")]


def test_a_span_outside_its_text_is_left_out(read):
    [review], notes = read("db.jsonl", lines(answered(span((16, 99), "pos"))))
    assert (review.aspects, review.complete) == ([], set())
    assert [*notes] == ["term not found in its text: aspect left out"]


def test_own_labels_with_a_list_of_tags_stay_own_labels(read, labels):
    record = {"text": TEXT, "labels": ["x"], "term": "soup", "category": "food", "sentiment": "neg"}
    assert labels(read("own.jsonl", lines(record))[0][0]) == [COLD_SOUP]
