import xlmrsa_spacy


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


def test_the_fallback_can_be_disabled(with_fallback):
    assert with_fallback("the soup was awful.", disable=["fallback"])._.aspect_sentiment == []


def test_a_batch_gets_what_each_text_gets_alone(with_fallback):
    texts = ["", "the soup was awful.", "we came on a monday.", "😡", "the soup was great."]
    found = [[a["sentiment"] for a in doc._.aspect_sentiment] for doc in with_fallback.pipe(texts)]
    assert found == [[], ["negative"], [], [], ["positive"]]


def test_no_fallback_where_the_caller_named_the_terms(with_fallback):
    doc = with_fallback.make_doc("the soup was awful.")
    doc._.named_terms = []
    assert with_fallback(doc)._.aspect_sentiment == []


def test_no_fallback_without_the_extractor(with_fallback):
    with with_fallback.select_pipes(disable=["extractor"]):
        doc = with_fallback("the soup was awful.")
    assert (doc._.aspect_sentiment, doc._.overall_sentiment["sentiment"]) == ([], "negative")
