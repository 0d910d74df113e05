"""A student that sees no label learns its teacher's answers."""

import random
from dataclasses import replace

import numpy as np
import pytest
from thinc.api import Adam

from xlmrsa_spacy.augment.noise import NOISES, run_on
from xlmrsa_spacy.corpora.docbin import write_corpus
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.gold import Review, TeacherVectors
from xlmrsa_spacy.models.encoder.wordpieces import token_layout
from xlmrsa_spacy.training import teaching
from xlmrsa_spacy.training.corpus import make_corpus
from xlmrsa_spacy.training.sampling import make_sampling_weights


def labels(doc):
    return [
        {key: a[key] for key in a if key not in ("confidence", "score")}
        for a in doc._.aspect_sentiment
    ]


@pytest.fixture(scope="module")
def taught(tiny, toy_reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    assert sum(teaching.teach_texts(tiny, [r.text for r in toy_reviews], folder)) == len(
        toy_reviews
    )
    return folder


@pytest.fixture
def student(untrained, tiny, toy_reviews, taught, tmp_path):
    """Makes a pipeline with a distiller, and its examples, which have no labels."""

    def make(categories=tiny.get_pipe("extractor").label_data, folder=taught):  # noqa: B008
        write_corpus([Review(review.text) for review in toy_reviews], tmp_path / "bare.spacy")
        nlp, _ = untrained(layers=1)
        nlp.add_pipe("xlmrsa_distiller", name="distiller", before="cleaner")
        heads = {"labels": categories}
        nlp.config["initialize"]["components"] |= {
            "extractor": heads,
            "sentiment": heads,
            "distiller": {"taught": str(taught)},
        }
        examples = list(make_corpus(tmp_path / "bare.spacy", taught=folder)(nlp))
        nlp.initialize(lambda: examples)
        return nlp, examples

    return make


def test_a_student_learns_every_answer_from_unlabelled_text(student, tiny, toy_reviews):
    nlp, examples = student()
    optimizer = Adam(0.01, use_averages=False)
    for _ in range(150):
        nlp.update(examples, sgd=optimizer)
    for review in toy_reviews:
        own, teacher = nlp(review.text), tiny(review.text)
        assert labels(own) == labels(teacher)
        wanted = pytest.approx(teacher._.overall_sentiment["scores"], abs=0.2)
        assert own._.overall_sentiment["scores"] == wanted


def test_a_text_without_vectors_teaches_nothing(student, tmp_path):
    nlp, _ = student()
    examples = list(make_corpus(tmp_path / "bare.spacy")(nlp))
    assert nlp.update(examples)["distiller"] == 0


def test_a_student_needs_its_teachers_labels_and_vectors(student):
    with pytest.raises(InputError, match=r"labels \['food'\], and its teacher"):
        student(categories=["food"])
    with pytest.raises(InputError, match="has no teacher"):
        student(folder=None)


def test_an_interrupted_run_reads_only_what_is_missing(tiny, toy_reviews, tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "_FILE_TEXTS", 10)
    texts = [review.text for review in toy_reviews[:25]]
    next(teaching.teach_texts(tiny, texts, tmp_path))
    assert list(teaching.teach_texts(tiny, texts, tmp_path)) == [1] * 10 + [10, 5]
    assert len(teaching.read_taught(tmp_path)) == 25


def test_two_teachers_never_share_a_folder(untrained, taught):
    with pytest.raises(InputError, match="another teacher"):
        list(teaching.teach_texts(untrained()[0], ["the soup"], taught))


def test_a_folder_of_other_files_is_left_alone(tiny, tmp_path):
    (tmp_path / "teacher").mkdir()
    with pytest.raises(InputError, match="did not make it"):
        list(teaching.teach_texts(tiny, ["the soup"], tmp_path))
    assert [path.name for path in tmp_path.rglob("*")] == ["teacher"]


@pytest.mark.parametrize(("share", "read"), [(0, 0), (0.01, 1), (2, 2)])
def test_a_taught_text_is_read_unless_its_share_is_zero(tiny, toy_corpus, taught, share, read):
    texts = [eg.text for eg in make_corpus(toy_corpus, shares={"*": share}, taught=taught)(tiny)]
    assert texts.count("we waited an hour.") == read


@pytest.mark.parametrize("share", ["0.5", -1, float("nan")])
def test_a_share_is_a_number(share):
    with pytest.raises(InputError, match="The share of 'web'"):
        make_sampling_weights({"web": share})


def test_a_pattern_may_name_a_language():
    shares = make_sampling_weights({"web*": 0.5, "de/web*positive": 0.1})
    reviews = [Review("", source="web", overall="positive", language=code) for code in ("de", "fr")]
    assert list(map(shares, reviews)) == [0.1, 0.5]


def test_a_larger_share_keeps_the_texts_of_a_smaller_one():
    reviews = [Review(f"text {number}", source="web") for number in range(1000)]
    few, more = (
        teaching.choose_texts(reviews, make_sampling_weights({"w*": s})) for s in (0.1, 0.5)
    )
    assert set(few) < set(more)
    assert (len(few), len(more)) == pytest.approx((100, 500), abs=40)


@pytest.mark.parametrize("noise", [*NOISES, lambda review, draw: run_on(review, review, draw)])
def test_noise_keeps_each_vector_on_its_word(small, noise):
    def words(text):
        doc = small.make_doc(text)
        return [token.text for token in doc], np.stack(token_layout([doc])[:2], axis=1)

    review = Review("Crème brûlée, waiters: superb.")
    before, offsets = words(review.text)
    review = replace(review, taught=TeacherVectors(offsets, np.arange(len(before))))
    for seed in range(10):
        noisy = noise(review, random.Random(seed))
        after, offsets = words(noisy.text)
        rows = noisy.taught.rows_at(offsets)
        pairs = zip(after, rows, noisy.taught.vectors[rows], strict=True)
        origins = [before[vector] for word, row, vector in pairs if word.isalpha() and row >= 0]
        assert origins in [["Crème", "brûlée", "waiters", "superb"] * n for n in (1, 2)]


def test_a_student_goes_on_from_its_own_linear_map(student, tmp_path):
    first, examples = student()
    optimizer = Adam(0.01, use_averages=False)
    for _ in range(20):
        first.update(examples, sgd=optimizer)
    first.to_disk(tmp_path / "first")
    second, _ = student()
    settings = second.config["initialize"]["components"]
    settings["encoder"] = {}
    for name in "encoder", "extractor", "sentiment", "distiller":
        settings[name]["pretrained"] = str(tmp_path / "first")
    second.initialize(lambda: examples)
    losses = [nlp.update(examples, sgd=False)["distiller"] for nlp in (first, second)]
    assert losses[1] == pytest.approx(losses[0], rel=0.01)
