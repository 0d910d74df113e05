from dataclasses import replace

import pytest

from xlmrsa_spacy.gold import get_gold, get_topic, with_topic
from xlmrsa_spacy.training.augmenters import make_chain, make_names, make_neighbours, make_term_swap
from xlmrsa_spacy.training.corpus import make_example


@pytest.fixture
def augmented(small, toy_reviews):
    def run(augmenter):
        reviews = [
            replace(review, aspects=[with_topic(aspect, "a topic") for aspect in review.aspects])
            for review in toy_reviews
        ]
        examples = (new for r in reviews for new in augmenter(small, make_example(small, r)))
        return [get_gold(example.reference) for example in examples]

    return run


def judgements(reviews):
    return [(a["opinion"], a["sentiment"]) for review in reviews for a in review.aspects]


def test_a_swapped_term_keeps_its_judgement_and_loses_its_category(augmented, toy_reviews):
    swapped = augmented(make_term_swap(level=1))
    assert judgements(swapped) == judgements(toy_reviews)
    terms = {aspect["term"] for review in toy_reviews for aspect in review.aspects}
    assert {aspect["term"] for review in swapped for aspect in review.aspects} <= terms
    changed = [
        new
        for review, original in zip(swapped, toy_reviews, strict=True)
        for new, old in zip(review.aspects, original.aspects, strict=True)
        if new["term"] != old["term"]
    ]
    assert len(changed) > 10
    assert {(aspect["category"], get_topic(aspect)) for aspect in changed} == {(None, None)}


def test_a_swap_within_a_category_keeps_it(augmented, toy_reviews):
    def pairs(reviews):
        return [(a["term"], a["category"]) for review in reviews for a in review.aspects]

    swapped = pairs(augmented(make_term_swap(level=1, same_category=1)))
    assert swapped != pairs(toy_reviews)
    assert set(swapped) <= set(pairs(toy_reviews))


def test_only_the_named_sources_are_swapped(augmented, toy_reviews):
    texts = [review.text for review in augmented(make_term_swap(level=1, sources="written-*"))]
    assert texts == [review.text for review in toy_reviews]


def test_neighbours_keep_every_label(augmented, toy_reviews):
    joined = augmented(make_neighbours(level=1))
    assert len(joined) == len(toy_reviews) // 2
    assert judgements(joined) == judgements(toy_reviews)


def test_names_teach_nothing_but_their_meaning(augmented, toy_reviews):
    names = augmented(make_chain(make_term_swap(level=0), make_names(level=1)))[1::2]
    assert len(names) == len(toy_reviews)
    assert {"a topic", "soup"} <= {name.text for name in names}
    for name in names:
        (aspect,) = name.aspects
        assert (aspect["term"], aspect["sentiment"], name.complete) == (name.text, None, set())
