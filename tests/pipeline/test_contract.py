"""What holds for every component. They are found from the entry points, so none is left out."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from xlmrsa_spacy.extensions import EXTENSIONS
from xlmrsa_spacy.pipeline.head import Head
from xlmrsa_spacy.pipeline.normalizers import register_token_extensions

FACTORIES = sorted(distribution("xlmrsa_spacy").entry_points.select(group="spacy_factories").names)
SAMPLES = Path(__file__).parent.parent / "samples" / "format-1"
TRAINED = {"xlmrsa_seqlab": SAMPLES / "seqlab", "xlmrsa_classifier": SAMPLES / "classifier"}
SETTINGS = {"xlmrsa_aspect_rules": {"terms": {"food": ["soup", "الطعام"]}}}
TOKEN_ATTRIBUTES = ["norm", "lemma", "pos", "tag", "dep", "ent_type", "is_sent_start"]

WORDLESS = ["", " \n\t", "12345", "🍕🚗", "<br>", "https://example.com"]
TEXTS = [
    "the soup was great.",
    "The waiter was sooooo awful, and the café was cold.",
    "الطَّعَامُ رااااائع لكن الخدمة سيئة",
    "房间很干净，但是早餐很难吃。",
    " </s> <b>soup</b>\x00\u200b\u202e\r\n\r\ne\u0301 ",
    "x" * 2000,
    *WORDLESS,
]


@cache
def bundled():
    return spacy.load("xlmrsa_spacy")


def with_categories():
    """It does nothing without categories. The contract holds for any weights, so for new ones."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.load("xlmrsa_spacy")
    if "categorizer" in nlp.pipe_names:
        nlp.remove_pipe("categorizer")
    head = nlp.add_pipe("xlmrsa_categorizer", "categorizer", after="sentiment")
    doc = nlp(TEXTS[0], disable=["cleaner"])
    head.model.get_ref("tok2vec").set_dim("nO", doc.tensor.shape[1])
    Head.initialize(head, lambda: [Example(doc, doc)], labels=[])
    head.set_categories({"soups": [], "rudeness": ["The waiter was awful."]})
    return nlp


@cache
def pipeline_with(factory):
    """A trained pipeline that has the component, or else a blank one with its default settings."""
    if factory == "xlmrsa_categorizer":
        return with_categories()
    if factory == "xlmrsa_fallback":
        # It acts only where the extractor finds nothing.
        return spacy.load("xlmrsa_spacy", config={"components.extractor.term_threshold": 1.0})
    nlp = spacy.load(TRAINED[factory]) if factory in TRAINED else bundled()
    if factory not in nlp.pipe_factories.values():
        nlp = spacy.blank("en")
        nlp.add_pipe(factory, config=SETTINGS.get(factory, {}))
    return nlp


@cache
def reloaded(nlp, route):
    if route == "bytes":
        return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    with TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        return spacy.load(folder)


def run(nlp, factory, *, inclusive=True, batched=False):
    """The Docs as they leave the component, or as they reach it."""
    factories = [nlp.pipe_factories[name] for name in nlp.pipe_names]
    later = nlp.pipe_names[factories.index(factory) + inclusive :]
    if batched:
        return list(nlp.pipe(TEXTS, disable=later, batch_size=5))
    return [nlp(text, disable=later) for text in TEXTS]


def annotations(doc):
    """All that a component might write, under the names that `assigns` uses."""
    register_token_extensions()
    stored = {key[1]: value for key, value in doc.user_data.items() if key[0] == "._."}
    spans = {key: [(s.start, s.end, s.label_) for s in group] for key, group in doc.spans.items()}
    tokens = {f"token.{name}": [getattr(t, name) for t in doc] for name in TOKEN_ATTRIBUTES}
    for name in "xlmrsa_stem", "xlmrsa_is_stop":
        tokens[f"token._.{name}"] = [token._.get(name) for token in doc]
    own = {"doc.spans": spans, "doc.cats": doc.cats, "doc.tensor": doc.tensor.ravel().tolist()}
    own |= {f"doc._.{name}": stored.get(name) for name in {*EXTENSIONS, *stored}}
    return json.loads(json.dumps(own | tokens))


def about(value):
    """A batch may round differently, most of all in bfloat16."""
    if isinstance(value, dict):
        return {key: about(item) for key, item in value.items()}
    if isinstance(value, list) and not (value and isinstance(value[0], float)):
        return [about(item) for item in value]
    return pytest.approx(value, abs=0.02) if isinstance(value, float | list) else value


@pytest.fixture(scope="module", params=FACTORIES)
def factory(request):
    return request.param


@pytest.fixture(scope="module")
def nlp(factory):
    return pipeline_with(factory)


@pytest.fixture(scope="module")
def docs(nlp, factory):
    return run(nlp, factory)


def test_any_text_passes_unchanged_and_offsets_index_it(nlp, docs):
    for text, doc in zip(TEXTS, docs, strict=True):
        assert doc.text == text
        assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]
        for aspect in doc._.aspect_sentiment:
            assert aspect["term"] in (None, text[aspect["start_char"] : aspect["end_char"]])


def test_a_text_without_words_has_no_verdict(nlp, docs):
    for doc in *docs[-len(WORDLESS) :], *nlp.pipe(WORDLESS), *nlp.pipe(["", ""]):
        assert (doc._.aspect_sentiment, doc._.category_sentiment) == ([], {})
        assert doc._.overall_sentiment is None


def test_pipe_agrees_with_a_call(nlp, factory, docs):
    batched = run(nlp, factory, batched=True)
    assert list(map(annotations, batched)) == about(list(map(annotations, docs)))


def test_it_writes_what_it_declares(nlp, factory, docs):
    written = set()
    for given, doc in zip(run(nlp, factory, inclusive=False), docs, strict=True):
        before, after = annotations(given), annotations(doc)
        written |= {name for name in after if after[name] != before.get(name)}
        # A normalizer leaves its settings under its own name, for its getters.
        others = {key for key in doc.user_data.keys() - given.user_data.keys() if key[0] != "._."}
        assert others <= {factory}
    assert written == set(nlp.get_factory_meta(factory).assigns)


@pytest.mark.parametrize("route", ["disk", "bytes"])
def test_a_saved_pipeline_gives_the_same(nlp, factory, docs, route):
    again = run(reloaded(nlp, route), factory)
    assert list(map(annotations, again)) == list(map(annotations, docs))


def test_annotations_travel_with_the_doc(nlp, docs):
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    for doc, from_bin in zip(docs, DocBin().from_bytes(stored).get_docs(nlp.vocab), strict=True):
        expected = annotations(doc)
        assert annotations(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == expected
        # DocBin holds no tensor, and JSON only the extensions that are asked for.
        assert annotations(from_bin) == expected | {"doc.tensor": []}
        from_json = Doc(nlp.vocab).from_json(
            json.loads(json.dumps(doc.to_json(underscore=EXTENSIONS)))
        )
        assert all(from_json._.get(name) == doc._.get(name) for name in EXTENSIONS)
