"""The `xlmrsa` component inside other applications."""

import shutil

import numpy as np
import pytest
import spacy
from spacy.tokens import Span

from xlmrsa_spacy.errors import InputError

TEXTS = [
    "Great pizza, but rude staff.",
    "Nice terrace.terrible coffee.",
    "L'accueil est chaleureux.",
    "房间很干净，但是早餐很难吃。",
    "",
]


def host(lang="en", **settings):
    nlp = spacy.blank(lang)
    nlp.add_pipe("xlmrsa", config=settings)
    return nlp


def verdicts(doc):
    return [(aspect["term"], aspect["sentiment"]) for aspect in doc._.aspect_sentiment]


@pytest.fixture(scope="module")
def blank_host():
    return host()


@pytest.mark.parametrize("lang", ["en", "fr", "zh", "xx"])
def test_results_do_not_depend_on_the_host_tokenizer(small, blank_host, lang):
    docs = blank_host.get_pipe("xlmrsa").pipe(spacy.blank(lang).pipe(TEXTS))
    for own, doc in zip(small.pipe(TEXTS), docs, strict=True):
        assert doc._.aspect_sentiment == own._.aspect_sentiment
        assert doc._.overall_sentiment == own._.overall_sentiment
        for aspect in filter(lambda aspect: aspect["term"], doc._.aspect_sentiment):
            assert any(aspect["term"] in span.text for span in doc.spans["xlmrsa_aspects"])


def test_leaves_a_real_host_alone():
    pytest.importorskip("en_core_web_sm")
    nlp = spacy.load("en_core_web_sm")
    text = "We flew to Paris on Monday. Great pizza, but rude staff."
    before = nlp(text)
    nlp.add_pipe("xlmrsa")
    given = nlp.make_doc(text)
    given.user_data["mine"] = 1
    after = nlp(given)
    assert verdicts(after) == [("pizza", "positive"), ("staff", "negative")]
    assert after.user_data["mine"] == 1
    assert np.array_equal(after.tensor, before.tensor)
    assert before.ents
    assert after.to_json() == before.to_json() | {"spans": after.to_json()["spans"]}
    assert [token.norm_ for token in after] == [token.norm_ for token in before]


def test_the_callers_culture_is_kept(blank_host):
    doc = blank_host.make_doc("The breakfast was really very good here.")
    doc._.culture = "DE"
    assert blank_host(doc)._.culture == "DE"
    assert blank_host(doc.text)._.culture == "lang:en"


def test_a_saved_host_holds_its_own_weights(tiny, tmp_path):
    tiny.to_disk(tmp_path / "trained")
    nlp = host(pipeline=str(tmp_path / "trained"), spans_key="mine")
    nlp.to_disk(tmp_path / "host")
    content = nlp.to_bytes()
    shutil.rmtree(tmp_path / "trained")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(content)
    for again in spacy.load(tmp_path / "host"), from_bytes:
        doc = again("the soup was great.")
        assert [(span.text, span.label_) for span in doc.spans["mine"]] == [("soup", "positive")]


def test_aspects_from_entities():
    nlp = host(aspects_from="ents")
    doc = nlp.make_doc("The pizza was wonderful and the staff were awful.")
    doc.ents = [Span(doc, 6, 7, "WHO")]
    assert verdicts(nlp(doc)) == [("staff", "negative")]
    number = nlp.make_doc("42")
    number.ents = [Span(number, 0, 1, "NUMBER")]
    assert verdicts(nlp(number)) == [("42", "neutral")]
    assert doc._.aspect_sentiment[0]["category"] == "service"
    assert nlp("Great pizza.")._.aspect_sentiment == []


def test_aspects_from_rules_keep_their_category_and_exact_offsets():
    nlp = host("xx", aspects_from="xlmrsa_rules")
    with pytest.raises(InputError, match="no such span group"):
        nlp("Great pizza.")
    nlp.add_pipe("xlmrsa_aspect_rules", first=True, config={"terms": {"desk": ["accueil"]}})
    [aspect] = nlp("L'accueil est excellent, la pizza aussi.")._.aspect_sentiment
    assert (aspect["term"], aspect["category"], aspect["sentiment"]) == (
        "accueil",
        "desk",
        "positive",
    )


def test_one_bad_doc_does_not_lose_its_batch():
    nlp = host(aspects_from="mine")
    nlp.set_error_handler(spacy.util.ignore_error)
    docs = [nlp.make_doc(f"Great pizza number {number}") for number in range(3)]
    for doc in docs[0], docs[2]:
        doc.spans["mine"] = [doc[1:2]]
    assert list(nlp.pipe(docs)) == [docs[0], docs[2]]


def test_threshold(small):
    text = "Great pizza, but rude staff. The street was a street and the wine was wine."
    aspects = small(text)._.aspect_sentiment
    surest = max(aspect["confidence"] for aspect in aspects)
    kept = host(threshold=surest)(text)._.aspect_sentiment
    assert kept == [aspect for aspect in aspects if aspect["confidence"] == surest] != aspects
    with pytest.raises(InputError, match="threshold is 80"):
        host(threshold=80)


def test_the_pipelines_own_settings_hold(tiny, tmp_path):
    tiny.to_disk(tmp_path / "trained")
    for name, setting in [
        ("named", {"extractor.aspects_from": "ents"}),
        ("strict", {"sentiment.threshold": 1.0}),
    ]:
        config = {f"components.{key}": value for key, value in setting.items()}
        spacy.load(tmp_path / "trained", config=config).to_disk(tmp_path / name)
    text = "the soup was great, but the waiter was awful."
    nlp = host(pipeline=str(tmp_path / "named"))
    doc = nlp.make_doc(text)
    doc.ents = [Span(doc, 7, 8, "WHO")]
    assert verdicts(nlp(doc)) == [("waiter", "negative")]
    assert verdicts(host(pipeline=str(tmp_path / "strict"))(text)) == []
    assert len(verdicts(host(pipeline=str(tmp_path / "strict"), threshold=0.0)(text))) == 2


def test_the_hosts_language_is_kept(blank_host):
    doc = blank_host.make_doc("The breakfast was really very good here.")
    doc._.detected_language = "pt"
    assert blank_host(doc)._.detected_language == "pt"
    assert doc._.culture_shift["culture"] == "lang:pt"


def test_the_inner_vocab_does_not_grow(monkeypatch):
    monkeypatch.setattr("xlmrsa_spacy.pipeline.host._MOST_STRINGS", 100)
    nlp = host()
    component = nlp.get_pipe("xlmrsa")
    before = len(component.nlp.vocab.strings)
    docs = nlp.pipe(((f"Great pizza at no{n}x", n) for n in range(200)), as_tuples=True)
    assert [(sorted(set(verdicts(doc))), n) for doc, n in docs] == [
        ([("pizza", "positive")], n) for n in range(200)
    ]
    assert len(component.nlp.vocab.strings) == before
    assert len(component._blank.vocab.strings) < 120


def test_a_wrong_pipeline_is_an_error_under_any_handler(tmp_path):
    nlp = host(pipeline=str(tmp_path / "nowhere"))
    nlp.set_error_handler(spacy.util.ignore_error)
    with pytest.raises(InputError, match="no such folder"):
        list(nlp.pipe(["Great pizza."]))


def test_sourced_heads_do_not_listen_to_the_hosts_tok2vec():
    nlp = spacy.blank("en")
    tok2vec = nlp.add_pipe("tok2vec")
    nlp.initialize()
    source = spacy.load("xlmrsa_spacy")
    for name in "encoder", "extractor", "sentiment":
        nlp.add_pipe(name, source=source)
    assert tok2vec.listening_components == []
    assert nlp.get_pipe("encoder").listening_components == ["extractor", "sentiment"]
    assert verdicts(nlp("Great pizza.")) == [("pizza", "positive")]
    with pytest.raises(InputError, match="no vectors"):
        nlp("Great pizza.", disable=["encoder"])


def test_a_pipeline_with_its_own_rules_names_its_own_terms(tmp_path):
    inner = spacy.load("xlmrsa_spacy", config={"components.extractor.aspects_from": "mine"})
    rules = {"terms": {"people": ["staff"]}, "spans_key": "mine"}
    inner.add_pipe("xlmrsa_aspect_rules", first=True, config=rules)
    inner.to_disk(tmp_path)
    nlp = host(pipeline=str(tmp_path))
    for doc in nlp(TEXTS[0]), *nlp.pipe(TEXTS[:1]):
        assert doc._.aspect_sentiment == inner(TEXTS[0])._.aspect_sentiment
        assert verdicts(doc) == [("staff", "negative")]
    assert nlp.get_pipe("xlmrsa").nlp.pipe_names == inner.pipe_names
