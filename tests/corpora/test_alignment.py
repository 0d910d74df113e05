from pathlib import Path

import pytest

from xlmrsa_spacy.corpora.alignment import Label, Mention, align, occurrences
from xlmrsa_spacy.corpora.report import CorpusFile


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("The price of rice", "rice", [(13, 17)]),
        ("Tea, more tea", "tea", [(10, 13)]),
        ("Tea and steak", "tea", [(0, 3)]),
        ("İyi İskender", "iskender", [(4, 12)]),
        ("Jo 's  pie", "Jo’s pie", [(0, 10)]),
        ("这里的服务很好", "服务", [(3, 5)]),
        ("tea", "milk", []),
        ("tea", " ", []),
    ],
)
def test_occurrences(text, words, expected):
    assert occurrences(text, words) == expected


def test_a_term_that_is_listed_again_takes_its_next_occurrence(labels):
    listed = [
        Label(1, Mention("tea"), "drinks", sentiment) for sentiment in ("positive", "negative")
    ]
    review = align(CorpusFile(Path("a")), "Hot tea, then cold tea", listed, complete=())
    assert [(label[1], label[3]) for label in labels(review)] == [(4, "positive"), (19, "negative")]


def test_lost_opinion_words_and_duplicates_are_reported(labels):
    file = CorpusFile(Path("a"))
    label = Label(3, Mention("tea"), opinion=Mention("cold"))
    review = align(file, "Hot tea", [label, label], complete=("terms", "opinions"))
    assert (labels(review), review.complete) == ([("tea", 4, None, None, None)], {"terms"})
    assert file.report.by_place() == {
        "opinion words not found in their text: aspect kept without": {"a:3": 2},
        "label given twice: merged": {"a:3": 1},
    }


@pytest.mark.parametrize(
    ("text", "term", "starts"),
    [
        ("Room was big, bathroom small, room cold", "room", [0, 30]),
        ("这个房间很大，房间很脏", "房间", [2, 7]),
    ],
)
def test_an_occurrence_is_counted_as_a_reader_counts(text, term, starts):
    listed = [Label(1, Mention(term, occurrence=number)) for number in (1, 2)]
    review = align(CorpusFile(Path("a")), text, listed, complete=())
    assert [aspect["start_char"] for aspect in review.aspects] == starts
