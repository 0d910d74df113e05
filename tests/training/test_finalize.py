from dataclasses import replace

import numpy as np
import pytest

import xlmrsa_spacy
from xlmrsa_spacy.training.finalize import calibrate_confidence
from xlmrsa_spacy.training.saving import save_pipeline


def test_confidence_falls_to_how_often_the_model_is_right(tiny, toy_reviews, tmp_path):
    tiny.to_disk(tmp_path)
    nlp = xlmrsa_spacy.load(tmp_path)
    disputed = [
        replace(review, aspects=[aspect | {"sentiment": "neutral"} for aspect in review.aspects])
        for review in toy_reviews
    ]
    calibrate_confidence(nlp, toy_reviews * 3 + disputed)
    docs = nlp.pipe(review.text for review in toy_reviews)
    confidences = [a["confidence"] for doc in docs for a in doc._.aspect_sentiment if a["term"]]
    assert np.mean(confidences) == pytest.approx(0.75, abs=0.02)


def test_fallbacks_do_not_count_in_the_calibration_of_implicit_aspects(tiny, toy_reviews, tmp_path):
    tiny.to_disk(tmp_path)
    nlp, fits = xlmrsa_spacy.load(tmp_path), []
    nlp.get_pipe("extractor").term_threshold = 1.0
    nlp.add_pipe("xlmrsa_fallback", "fallback", after="sentiment")
    for switch in nlp.disable_pipe, nlp.enable_pipe:
        switch("fallback")
        calibrate_confidence(nlp, toy_reviews + toy_reviews[-2:] * 30)
        fits.append(nlp.get_pipe("sentiment").cfg["calibration"]["implicit"])
    assert fits[0] == fits[1]


def test_a_saved_pipeline_has_no_word_or_path_of_its_corpus(tiny, tmp_path):
    tiny.to_disk(tmp_path / "trained")
    nlp = xlmrsa_spacy.load(tmp_path / "trained", config={"paths.train": "/private/labels"})
    text = "the soup was great, said Confidentialname."
    expected = nlp(text)._.aspect_sentiment
    save_pipeline(nlp, tmp_path / "shared")
    for file in filter(lambda path: path.is_file(), (tmp_path / "shared").rglob("*")):
        assert b"onfidentialname" not in file.read_bytes()
        assert b"/private/labels" not in file.read_bytes()
    assert xlmrsa_spacy.load(tmp_path / "shared")(text)._.aspect_sentiment == expected


def test_a_trained_folder_may_be_called_small(cli, tiny, toy_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny.to_disk("small")
    cli("finish", "small", toy_corpus, "final")
    assert xlmrsa_spacy.load("final").get_pipe("extractor").labels == ("food", "place", "service")


def test_finish_stores_a_sentencepiece_model_in_place_of_tokenizer_json(
    tiny, cli, toy_corpus, tmp_path
):
    tiny.to_disk(tmp_path / "trained")
    cli("finish", tmp_path / "trained", toy_corpus, tmp_path / "final")
    assert [file.name for file in tmp_path.glob("final/encoder/*.gz")] == ["sentencepiece.model.gz"]
    doc = xlmrsa_spacy.load(tmp_path / "final")("the soup was great.")
    assert [aspect["term"] for aspect in doc._.aspect_sentiment] == ["soup"]
