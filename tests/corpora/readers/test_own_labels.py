import json

import pytest

from xlmrsa_spacy.errors import InputError

TABLE = """text,term,start_char,end_char,category,sentiment,opinion,overall,language,note
"Soft seats, late bus.",seats,,,Comfort,Positive,soft,neutral,en-GB,
We left at noon.,,,,,,,,,checked
" Soft seats, late bus.",,18.0,21.0,Timing,negative,late,,,
"Soft seats, late bus. ",,,,Fares,neutral,,,,
"""
LINES = [
    {
        "text": "Soft seats, late bus.",
        "overall": "neutral",
        "language": "en",
        "aspects": [
            {"term": "seats", "category": "Comfort", "sentiment": "positive", "opinion": "Soft"},
            {"start_char": 17, "end_char": 20, "category": "Timing", "sentiment": "negative"}
            | {"opinion_start_char": 12, "opinion_end_char": 16},
            {"term": None, "category": "Fares", "sentiment": "neutral"},
        ],
    },
    {"text": "We left at noon.", "aspects": [], "note": "checked"},
]


@pytest.mark.parametrize(
    ("name", "content"), [("own.csv", TABLE), ("own.jsonl", "\n".join(map(json.dumps, LINES)))]
)
def test_both_forms_give_the_same_reviews(read, labels, name, content):
    (bus, plain), notes = read(name, content, language="de")
    assert bus.text == "Soft seats, late bus."
    assert labels(bus) == [
        ("seats", 5, "Comfort", "positive", "Soft"),
        ("bus", 17, "Timing", "negative", "late"),
        (None, None, "Fares", "neutral", None),
    ]
    assert (bus.overall, bus.language, plain.language) == ("neutral", "en", "de")
    assert plain.aspects == []
    assert bus.complete == plain.complete == {"terms", "implicit", "opinions"}
    assert list(notes) == ["column 'note' not used"]


@pytest.mark.parametrize(
    ("content", "complete"),
    [
        ("text,term,sentiment\nLate bus,bus,negative", {"terms", "implicit"}),
        ("text,category,sentiment\nLate bus,Timing,negative", set()),
        ("text,overall\nLate bus,negative", set()),
    ],
)
def test_a_kind_of_label_that_the_file_lacks_is_not_complete(read, content, complete):
    (review,), _ = read("own.csv", content)
    assert review.complete == complete


def test_half_an_emoji_keeps_the_offsets(read, labels):
    line = r'{"text": "\ud83d bus", "start_char": 2, "end_char": 5, "sentiment": "neutral"}'
    (review,), _ = read("own.jsonl", line)
    assert (review.text, labels(review)) == ("\ufffd bus", [("bus", 2, None, "neutral", None)])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,term,sentiment\nbus,bus,good", "line 2: the sentiment 'good'"),
        ("a.csv", "text,term\nbus,bus\n,seat", "line 3: an aspect has no text"),
        ("a.csv", "text,start_char,end_char\nbus,0,", "line 2: start_char and end_char"),
        ("a.csv", "text,overall\nbus,neutral\nbus,negative", "line 3: overall is 'negative'"),
        ("a.csv", "text,stars\nbus,4", "has no labels.*stars"),
        ("a.jsonl", '{"text": "bus", "aspects": ["bus"]}', "line 1: 'aspects' must be a list"),
        ("a.jsonl", '{"text": ["bus"], "aspects": []}', "line 1: 'text' must be text"),
    ],
)
def test_malformed(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_aspects_that_differ_only_in_topic_are_one(read):
    rows = ["Slow app,app,negative,,bank", "Slow app,app,negative,speed,bank"]
    rows += ["Slow app,app,negative,lag,bank", "Fine fee,fee,positive,,bank"]
    (slow, fine), notes = read("a.csv", "\n".join(["text,term,sentiment,topic,trade", *rows]))
    assert {aspect["topic"] for aspect in slow.aspects} == {"speed"}
    assert len(slow.aspects) == 1
    assert "topic" not in fine.aspects[0]
    assert list(notes) == ["label given twice: merged"]


@pytest.mark.parametrize(
    ("header", "text"), [("start_char,end_char", "'- Bad tea"), ("topic,trade", "- Bad tea")]
)
def test_a_formula_guard_is_removed_unless_offsets_count_it(read, header, text):
    content = f"text,sentiment,term,{header}\n'- Bad tea,neg,tea,7,10\n'- Bad tea,neg,,,\n"
    [review], _ = read("a.csv", content)
    assert (review.text, [aspect["term"] for aspect in review.aspects]) == (text, ["tea", None])


def test_an_occurrence_must_be_a_number(read):
    with pytest.raises(InputError, match="line 2: occurrence must be"):
        read("a.csv", "text,term,sentiment,occurrence\nBad tea,tea,neg,first\n")
