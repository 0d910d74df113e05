"""From the extractor's candidates to verdicts."""

from copy import deepcopy

import pytest

from xlmrsa_spacy import Aspect, Candidate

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
