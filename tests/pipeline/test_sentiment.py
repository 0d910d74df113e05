"""From the extractor's candidates to verdicts."""

from copy import deepcopy

import pytest

import xlmrsa_spacy
from xlmrsa_spacy import Aspect, Candidate
from xlmrsa_spacy.records import is_fallback

TEXT = "The pasta was superb, but we waited an hour. Rude staff."


def test_a_second_run_changes_nothing(small):
    doc = small(TEXT, disable=["cleaner"])
    first = deepcopy(doc.user_data)
    assert len(doc._.aspect_sentiment) == 3
    assert small.get_pipe("sentiment")(doc).user_data == first


def test_candidates_are_replaced_not_changed(small):
    doc = small(TEXT, disable=["sentiment", "cleaner"])
    candidates = doc._.aspect_sentiment
    candidates[0]["mine"] = "kept"
    before = deepcopy(candidates)
    first, *others = small.get_pipe("sentiment")(doc)._.aspect_sentiment
    assert candidates == before
    assert candidates[1].keys() == Candidate.__required_keys__
    assert others[0].keys() == Aspect.__annotations__.keys()
    assert first["mine"] == "kept"


def test_every_verdict_has_a_score_with_the_sign_of_its_sentiment(small):
    doc = small(TEXT)
    for verdict in *doc._.aspect_sentiment, *doc._.category_sentiment.values():
        assert 0 < verdict["score"] * {"positive": 1, "negative": -1}[verdict["sentiment"]] <= 1
    overall = doc._.overall_sentiment
    difference = overall["scores"]["positive"] - overall["scores"]["negative"]
    assert overall["score"] == pytest.approx(difference, abs=2e-4)


def test_a_sure_opinion_with_no_aspect_gets_the_fallback(with_fallback):
    (aspect,) = with_fallback("the soup was awful.")._.aspect_sentiment
    assert (aspect["term"], aspect["sentiment"]) == (None, "negative")
    assert 0.4 <= aspect["confidence"] <= 0.5
    assert aspect.keys() == xlmrsa_spacy.Aspect.__required_keys__


def test_no_fallback_without_an_opinion_or_beside_another_aspect(with_fallback):
    assert with_fallback("we came on a monday.")._.aspect_sentiment == []
    (aspect,) = with_fallback("we waited an hour.")._.aspect_sentiment
    assert aspect["confidence"] > 0.5


def test_the_fallback_heeds_the_threshold(with_fallback, monkeypatch):
    monkeypatch.setattr(with_fallback.get_pipe("sentiment"), "threshold", 0.6)
    assert with_fallback("the soup was awful.")._.aspect_sentiment == []


def test_the_fallback_is_told_from_an_implicit_aspect_that_was_found(with_fallback):
    for text, expected in ("the soup was awful.", True), ("we waited an hour.", False):
        doc = with_fallback(text)
        (aspect,) = doc._.aspect_sentiment
        assert is_fallback(aspect, doc._.overall_sentiment) == expected
