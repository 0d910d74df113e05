from itertools import product

import numpy as np
import pytest

import xlmrsa_spacy
from xlmrsa_spacy import InputError, finetune
from xlmrsa_spacy.finetuning import categories, rehearsal, workflow
from xlmrsa_spacy.finetuning.comparison import GENERAL, OWN
from xlmrsa_spacy.gold import Review
from xlmrsa_spacy.records import make_aspect

OPINIONS = {"great": "positive", "lovely": "positive", "awful": "negative", "so bad": "negative"}


def labels(category="timing", term="hour"):
    """Sentences about a word that the toy pipeline has learned is no term."""
    reviews = []
    for start, opinion in product(["the", "an", "a", "we waited, the", "but the"], OPINIONS):
        text = f"{start} {term} was {opinion}."
        place = text.index(term), text.index(term) + len(term)
        aspect = make_aspect(text, term=place, category=category, sentiment=OPINIONS[opinion])
        reviews.append(Review(text, [aspect], frozenset({"terms", "implicit"})))
    return reviews


def found(folder, text):
    aspects = xlmrsa_spacy.load(folder)(text)._.aspect_sentiment
    return [(aspect["term"], aspect["category"], aspect["sentiment"]) for aspect in aspects]


def row(result, texts, task):
    return next(own for own in result.scores if (own.texts, own.task) == (texts, task))


@pytest.fixture
def tune(toy_world, topics_folder, tmp_path, monkeypatch):
    # A network this small needs larger steps.
    monkeypatch.setattr(rehearsal, "_LEARN_RATE", 0.01)
    monkeypatch.setattr(rehearsal, "_ENCODER_FACTOR", 1.0)

    def run(reviews, name="out", **settings):
        return finetune(reviews, tmp_path / name, **{"pipeline": topics_folder} | settings)

    return run


def test_a_new_category_is_learned_beside_the_old_ones(tune, tmp_path):
    result = tune(labels(), steps=80)
    assert result.categories == ["food", "place", "service", "timing"]
    assert found(tmp_path / "out", "the hour was awful.") == [("hour", "timing", "negative")]
    assert found(tmp_path / "out", "the waiter was great.") == [("waiter", "service", "positive")]
    own = row(result, OWN, "triplets")
    assert (own.size, result.trained_texts) == (4, 16)
    assert own.after > own.before + 50
    assert row(result, GENERAL, "triplets").after > 90


def test_without_rehearsal_the_old_categories_are_lost_and_the_result_says_so(tune, monkeypatch):
    monkeypatch.setattr(rehearsal, "_REHEARSED_TEXTS", 0)
    result = tune(labels(), steps=80)
    assert row(result, GENERAL, "triplets").after < 80
    assert result.conclusion.endswith("It is worse on general reviews.")


def test_categories_that_replace_the_old_ones_leave_the_rest_to_other(tune, tmp_path):
    result = tune(labels("Food", "soup"), steps=20, replace_categories=True)
    assert result.categories == ["Food", "other"]
    assert found(tmp_path / "out", "the soup was great.") == [("soup", "Food", "positive")]
    assert found(tmp_path / "out", "the waiter was awful.") == [("waiter", "other", "negative")]
    assert {own.task for own in result.scores if own.texts == GENERAL} == {"terms", "aspects"}


def test_a_category_with_no_text_to_train_on_starts_from_its_name(tune, tmp_path, monkeypatch):
    named = [labels("staff", "waiter")[0], labels("view", "terrace")[0]]
    soups = labels("food", "soup")
    monkeypatch.setattr(workflow, "split_reviews", lambda *_, seed: (soups, named))
    # The toy corpus is too small for four epochs to fit anything.
    monkeypatch.setattr(categories, "_EPOCHS", 40)
    tune(soups + named, steps=1, replace_categories=True)
    assert found(tmp_path / "out", "the waiter was awful.")[0][:2] == ("waiter", "staff")
    assert found(tmp_path / "out", "the terrace was awful.")[0][:2] == ("terrace", "view")


def test_labels_that_teach_nothing_new_are_called_no_better(tune, toy_reviews):
    assert tune(toy_reviews, steps=2).conclusion.startswith("The result is no better")


def test_one_new_category_does_not_hide_what_the_start_gets_right(tune, toy_reviews, monkeypatch):
    monkeypatch.setattr(workflow, "split_reviews", lambda *_, seed: (labels(), toy_reviews))
    monkeypatch.setattr(workflow, "_analyze_by_name", lambda _, own, __: [(r, []) for r in own])
    result = tune(toy_reviews + labels(), steps=1)
    assert row(result, OWN, "triplets").before > 90
    assert result.conclusion.startswith("The result is no better")


def test_a_known_category_in_another_case_is_not_added(tune):
    assert tune(labels("Food"), steps=1).categories == ["food", "place", "service"]


def test_a_seed_repeats_a_run_and_leaves_the_callers_random_numbers(tune, tmp_path):
    state = np.random.get_state()[1].copy()
    for name in "first", "second":
        tune(labels(), name, steps=3)
    assert (np.random.get_state()[1] == state).all()
    for file in "encoder/body.safetensors", "extractor/model":
        assert (tmp_path / "first" / file).read_bytes() == (tmp_path / "second" / file).read_bytes()


def test_a_result_can_be_tuned_again_and_saved_names_give_way_to_labels(tune, tmp_path):
    tune(labels(), "first", steps=1)
    xlmrsa_spacy.load(tmp_path / "first", categories=["view"]).to_disk(tmp_path / "named")
    result = tune(labels("day", "monday"), pipeline=tmp_path / "named", steps=1)
    assert result.categories == ["day", "food", "place", "service", "timing"]
    assert xlmrsa_spacy.load(tmp_path / "out").get_pipe("categorizer").categories == {}


def test_an_adapter_without_a_topic_head_is_saved_whole(tune, untrained, tmp_path):
    untrained(adapter_rank=2)[0].to_disk(tmp_path / "adapter")
    tune(labels(), pipeline=tmp_path / "adapter", steps=2)
    before, after = (
        xlmrsa_spacy.load(tmp_path / name).get_pipe("encoder").shim.initial.tensors
        for name in ("adapter", "out")
    )
    assert before.keys() == after.keys()
    assert any((before[name] != after[name]).any() for name in before)


@pytest.mark.parametrize(
    ("reviews", "settings", "message"),
    [
        (labels()[:9], {}, "at least 10 labelled texts, and got 9"),
        (labels(), {"dev_share": 1}, "The dev share is 1"),
        (labels(), {"steps": 0}, "steps is 0"),
        (labels()[:1] * 10, {}, "Nothing can be held out"),
        (labels(None), {"replace_categories": True}, "have no categories"),
        ([Review(own.text, overall="positive") for own in labels()], {}, "xlmrsa compare"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tune, tmp_path, reviews, settings, message):
    with pytest.raises(InputError, match=message):
        tune(reviews, **settings)
    assert not (tmp_path / "out").exists()


def test_no_folder_is_lost(topics_folder, tmp_path):
    with pytest.raises(InputError, match="is the starting pipeline"):
        finetune(labels(), topics_folder, pipeline=topics_folder, overwrite=True)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="is not empty"):
        finetune(labels(), tmp_path)
    with pytest.raises(InputError, match="is a file"):
        finetune(labels(), tmp_path / "notes.txt")
