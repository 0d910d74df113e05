import pytest
import spacy

from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.labelling.selection import choose_sentences

OBVIOUS = [f"The pizza was excellent{'!' * count}" for count in range(1, 21)]
UNUSUAL = ["My bag went to Oslo.", "Kaum Platz für die Beine.", "The onboarding wizard, well."]


def test_unusual_sentences_go_before_near_copies_of_an_obvious_one(small):
    assert set(choose_sentences(small, OBVIOUS + UNUSUAL, 5)) >= set(UNUSUAL)


def test_the_seed_decides_the_choice(small):
    first, again, other = (choose_sentences(small, OBVIOUS, 5, seed=seed) for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("texts", [[], [""], ["Fine.", "Fine.", "", "?!"]])
def test_with_too_few_texts_each_is_chosen_once(small, texts):
    assert sorted(choose_sentences(small, iter(texts), 10)) == sorted(set(texts))


def test_a_pipeline_without_vectors_can_choose(small):
    assert len(set(choose_sentences(spacy.blank("xx"), OBVIOUS, 4))) == 4


@pytest.mark.parametrize(("texts", "count"), [("Fine.", 1), (["Fine."], 0)])
def test_bad_arguments_are_refused(small, texts, count):
    with pytest.raises(InputError):
        choose_sentences(small, texts, count)


def test_the_fallback_does_not_change_the_choice(with_fallback, toy_reviews):
    texts = [review.text for review in toy_reviews]
    chosen = choose_sentences(with_fallback, texts, 15)
    with_fallback.get_pipe("extractor").fallback = False
    assert choose_sentences(with_fallback, texts, 15) == chosen
