"""A long text is read in parts. Here the parts are made small, so that the texts can be short."""

import tracemalloc

import pytest

import xlmrsa_spacy
from xlmrsa_spacy.extensions import EXTENSIONS
from xlmrsa_spacy.models.encoder import architecture, wordpieces
from xlmrsa_spacy.models.heads import blocks, words
from xlmrsa_spacy.pipeline import batching, encoder, extractor

TEXTS = {
    "sentences": "The pizza was great, but the staff were <b>rude</b>. Never again! " * 20,
    "no punctuation": "great pizza but rude staff and we will never come back " * 20,
    "chinese": "房间很干净，但是早餐很难吃。 " * 20,
}


@pytest.fixture(scope="module")
def nlp():
    return xlmrsa_spacy.load(categories=["food", "staff", "room"])


@pytest.fixture
def use_small_parts(monkeypatch):
    def use(size):
        for module, name in [
            (wordpieces, "_PART_CHARACTERS"),
            (architecture, "_PART_SLOTS"),
            (blocks, "BLOCK_WORDS"),
            (words, "BLOCK_WORDS"),
        ]:
            monkeypatch.setattr(module, name, size)
        monkeypatch.setattr(extractor, "_TARGETS_AT_ONCE", size // 16)

    return use


@pytest.fixture
def use_half_precision(monkeypatch):
    def use():
        for module in architecture, batching, encoder:
            monkeypatch.setattr(module, "LONG_DOC_TOKENS", 100)
        monkeypatch.setattr(batching, "_BATCH_TOKENS", 50)

    return use


def flat(value):
    if isinstance(value, dict):
        value = list(value.items())
    return [leaf for v in value for leaf in flat(v)] if isinstance(value, list | tuple) else [value]


def results(doc):
    return flat([doc._.get(name) for name in EXTENSIONS])


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_parts_give_the_result_of_the_whole(nlp, text, use_small_parts):
    whole = nlp(text)
    assert whole._.aspect_sentiment
    use_small_parts(50)
    assert results(nlp(text)) == pytest.approx(results(whole), abs=2e-4)


def test_a_word_longer_than_a_part_loses_no_character(nlp, use_small_parts):
    use_small_parts(50)
    doc = nlp("早餐很难吃" * 50, disable=["cleaner"])
    assert doc.tensor.any(axis=1).all()


def test_half_precision_is_close_and_only_for_the_long_text(nlp, use_half_precision):
    texts = ["Great pizza.", TEXTS["sentences"], "Rude staff."]
    whole = list(nlp.pipe(texts, disable=["cleaner"]))
    use_half_precision()
    docs = list(nlp.pipe(texts, disable=["cleaner"]))
    assert [doc.tensor.dtype for doc in docs] == ["float32", "float16", "float32"]
    for doc, expected in zip(docs, whole, strict=True):
        assert doc.tensor == pytest.approx(expected.tensor, abs=0.01)
        assert flat(doc._.overall_sentiment) == pytest.approx(
            flat(expected._.overall_sentiment), abs=0.01
        )


@pytest.mark.parametrize("unit", ["房间很干净早餐很难吃", "a👍😡🍕"])
def test_a_token_needs_under_two_kilobytes(nlp, unit, use_small_parts, use_half_precision):
    """Which leaves a million of them half a gigabyte for the pipeline."""
    use_small_parts(128)
    use_half_precision()
    doc = nlp.make_doc(unit * (5000 // len(nlp.make_doc(unit))))
    nlp(unit)
    tracemalloc.start()
    try:
        nlp(doc)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * len(doc)
