"""What users get from the shipped weights."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import spacy

import xlmrsa_spacy
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.extensions import EXTENSIONS


def read_cases(name):
    """Model-written and model-labelled."""
    lines = (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


CASES = read_cases("behaviour.jsonl")
TEXTS = [case["text"] for case in CASES]


def verdicts(doc):
    return [(aspect["term"], aspect["sentiment"]) for aspect in doc._.aspect_sentiment]


def results(doc):
    return {name: doc._.get(name) for name in EXTENSIONS}


def holds(case, aspects, *, null_is_any=False):
    def matches(expected, aspect):
        if expected["term"] is None:
            found = null_is_any or aspect["term"] is None
        else:
            start = case["text"].index(expected["term"])
            end = start + len(expected["term"])
            found = aspect["term"] and aspect["start_char"] < end and start < aspect["end_char"]
        return found and all(aspect[key] == expected[key] for key in expected if key != "term")

    if not case["expect"]:
        return not aspects
    return all(any(matches(expected, a) for a in aspects) for expected in case["expect"])


def test_the_main_job(small):
    doc = small("Great pizza, but rude staff.")
    assert verdicts(doc) == [("pizza", "positive"), ("staff", "negative")]
    assert [(span.text, span.label_) for span in doc.spans["xlmrsa_aspects"]] == verdicts(doc)
    assert {name: v["sentiment"] for name, v in doc._.category_sentiment.items()} == {
        "food": "positive",
        "service": "negative",
    }
    assert [aspect["opinion"] for aspect in doc._.aspect_sentiment] == ["Great", "rude"]
    assert sum(doc._.overall_sentiment["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_praise_and_blame_of_one_category_is_mixed(small):
    doc = small("The soup was delicious. The steak was inedible.")
    assert doc._.category_sentiment["food"]["sentiment"] == "mixed"
    sentences = [
        doc.text[a["sent_start_char"] : a["sent_end_char"]] for a in doc._.aspect_sentiment
    ]
    assert sentences == ["The soup was delicious.", "The steak was inedible."]


def test_behaviour_cases(small):
    failed = [c["kind"] for c in CASES if not holds(c, small(c["text"])._.aspect_sentiment)]
    # The bland "entrée" is found, with its sentiment, but as `service`.
    assert failed == ["elision"]


def test_everyday_cases(small):
    """Here a null term stands for any aspect of that sentiment and category."""
    failed = [
        case["text"]
        for case in read_cases("everyday.jsonl")
        if not holds(case, small(case["text"])._.aspect_sentiment, null_is_any=True)
    ]
    assert failed == [
        "It would be great if the app had a dark mode.",
        "I was hoping for a delicious steak.",
        "Can you recommend a nice restaurant nearby?",
        "Best regards, John Smith, Customer Service",
    ]


def test_an_opinion_at_the_end_of_a_run_on_is_found(small):
    assert verdicts(small("and so we went on " * 10 + "the soup was lovely")) == [
        ("soup", "positive")
    ]


def test_japanese_opinion_words_are_whole(small):
    (aspect,) = small("ラーメンが美味しかったです。")._.aspect_sentiment
    assert aspect["opinion"] in ("美味しかった", "美味しかったです")


@pytest.mark.parametrize(
    ("plain", "noisy"),
    [
        ("The room was dirty", "THE ROOM WAS DIRTY"),
        ("the burger was so good", "the burger was sooooo gooooood"),
        ("Great fish soup", "Great <b>fish</b>  soup"),
        ("الطعام رائع لكن الخدمة سيئة", "الطَّعَامُ رااااائع لكن الخـــدمة سيئة"),
    ],
)
def test_noisy_text_gets_the_aspects_of_its_plain_form(small, plain, noisy):
    first, second = (
        [(a["category"], a["sentiment"], a["confidence"]) for a in small(text)._.aspect_sentiment]
        for text in (plain, noisy)
    )
    assert first == second != []


@pytest.mark.parametrize("stop", [".", ""])
def test_the_end_of_a_long_review_is_read(small, stop):
    text = f"we came here by train on a day in june{stop} " * 2600 + "the pizza was delicious"
    assert len(text) > 100_000
    assert ("pizza", "positive") in verdicts(small(text))


def test_results_do_not_depend_on_the_batch(small):
    alone = [small(text)._.aspect_sentiment for text in TEXTS]
    for size in 3, 100:
        together = [doc._.aspect_sentiment for doc in small.pipe(TEXTS, batch_size=size)]
        assert together == [[pytest.approx(a, abs=1e-3) for a in aspects] for aspects in alone]


@pytest.mark.parametrize("way", ["call", "pipe", "zone"])
@pytest.mark.parametrize("hosted", [False, True])
def test_eight_threads_get_the_single_threaded_results(small, hosted, way):
    nlp, turn = small, threading.Lock()
    if hosted:
        nlp = spacy.blank("en")
        nlp.add_pipe("xlmrsa")

    def analyze(text):
        if way == "call":
            return results(nlp(text))
        with ExitStack() as stack:
            if way == "zone":
                stack.enter_context(turn)
                stack.enter_context(nlp.memory_zone())
            return [results(doc) for doc in nlp.pipe([text, "Good tea."])]

    texts = [f"{text} Table {way}{number}." for number, text in enumerate(TEXTS * 3)]
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(analyze, texts))
    assert shared == list(map(analyze, texts))


def test_vectors_do_not_travel_with_the_doc(small):
    doc = small(TEXTS[0])
    assert doc.tensor.size == 0
    assert doc[:2].as_doc().text == "The pasta "
    assert not doc.has_vector


def test_a_doc_can_be_processed_again(small):
    doc = small(TEXTS[0])
    assert results(small(doc.copy())) == results(doc)


def test_heads_refuse_to_run_without_the_encoder(small):
    with pytest.raises(InputError, match="no vectors from its encoder"):
        small(TEXTS[0], disable=["encoder"])


def test_one_bad_doc_does_not_lose_its_batch():
    nlp = xlmrsa_spacy.load(config={"components.extractor.aspects_from": "mine"})
    nlp.set_error_handler(spacy.util.ignore_error)
    docs = [nlp.make_doc(f"Great pizza number {number}") for number in range(3)]
    for doc in docs[0], docs[2]:
        doc.spans["mine"] = [doc[1:2]]
    assert [verdicts(doc) for doc in nlp.pipe(docs)] == [[("pizza", "positive")]] * 2


PROCESSES = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    method, pipeline = sys.argv[1:]
    multiprocessing.set_start_method(method)
    if pipeline == "host":
        nlp = spacy.blank("en")
        nlp.add_pipe("xlmrsa")
    else:
        nlp = spacy.load(pipeline)
    if pipeline not in ("host", "xlmrsa_spacy"):
        import torch
        torch.set_num_threads(2)
        torch.ones(500, 500) @ torch.ones(500, 500)
    texts = ["the soup was great.", "the waiter was awful."] * 20

    def read(docs):
        return [[(a["term"], a["sentiment"]) for a in d._.aspect_sentiment] for d in docs]

    expected = read(nlp.pipe(texts))
    assert expected[0] == [("soup", "positive")]
    assert read(nlp.pipe(texts, n_process=2, batch_size=10)) == expected
"""


@pytest.mark.parametrize(
    ("method", "pipeline"),
    [
        ("fork", "xlmrsa_spacy"),
        ("spawn", "xlmrsa_spacy"),
        ("forkserver", "host"),
        ("fork", "torch"),
    ],
)
def test_two_processes_after_a_warm_up(request, tmp_path, method, pipeline):
    if pipeline == "torch":
        pipeline = tmp_path / "float"
        request.getfixturevalue("tiny").to_disk(pipeline)
    script = tmp_path / "script.py"
    script.write_text(PROCESSES)
    run = subprocess.run(
        [sys.executable, script, method, pipeline], capture_output=True, timeout=300
    )
    assert (run.returncode, run.stderr.decode()) == (0, "")
