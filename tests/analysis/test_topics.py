import pytest
import spacy

import xlmrsa_spacy
from xlmrsa_spacy import InputError, find_topics
from xlmrsa_spacy.analysis.topics import group_aspects

TEXTS = [
    *["the soup was great."] * 3,
    "the fish pie was awful.",
    *["the waiter was lovely."] * 2,
    "we waited an hour.",
    "the terrace was so bad.",
    "",
]
MEAL = {"name": "soup", "aspects": 4, "terms": {"soup": 3, "fish pie": 1}}
STAFF = {"name": "waiter", "aspects": 3, "terms": {"waiter": 2}}


@pytest.fixture(scope="module")
def nlp(topics_folder):
    return xlmrsa_spacy.load(topics_folder)


def test_terms_of_one_topic_join_under_the_commonest(nlp):
    assert find_topics(iter(TEXTS), nlp) == [MEAL, STAFF]
    assert find_topics(TEXTS, nlp, min_aspects=1)[2]["terms"] == {"terrace": 1}


def test_a_higher_similarity_splits_them(nlp):
    topics = find_topics(TEXTS, nlp, similarity=0.999, min_aspects=1)
    assert [len(topic["terms"]) for topic in topics] == [1, 1, 1, 1]


def test_rare_terms_join_the_clusters_of_the_common_ones(nlp, monkeypatch):
    monkeypatch.setattr("xlmrsa_spacy.analysis.topics._CLUSTERED_TERMS", 2)
    assert find_topics(TEXTS, nlp, min_aspects=1) == [MEAL, STAFF]


def test_few_texts_or_none(nlp):
    assert find_topics([], nlp) == find_topics(["", "we waited an hour."], nlp) == []
    assert [topic["name"] for topic in find_topics(TEXTS[:3], nlp)] == ["soup"]


def test_a_host_with_categories_gives_the_same(topics_folder):
    app = spacy.blank("en")
    app.add_pipe("xlmrsa", config={"pipeline": str(topics_folder), "categories": ["view"]})
    assert find_topics(TEXTS, app) == [MEAL, STAFF]


def test_bad_arguments(nlp):
    with pytest.raises(InputError, match="no topic head"):
        find_topics(TEXTS, spacy.blank("en"))
    with pytest.raises(InputError, match="one string"):
        find_topics(TEXTS[0], nlp)


def test_known_aspects_give_the_same_topics_and_are_not_sought_again(nlp):
    known = {text: nlp(text)._.aspect_sentiment for text in TEXTS}
    with nlp.select_pipes(disable=["extractor", "sentiment"]):
        grouped = group_aspects(known, nlp)
    assert grouped == find_topics(known, nlp, min_aspects=1) != []
