from xlmrsa_spacy.report.tally import Tally
from xlmrsa_spacy.report.topics import topic_rows


def faulted(term):
    return (f"Bad {term}.", term, "Bad", "food", "negative")


def test_a_review_counts_once_in_a_topic_and_every_term_is_in_one(review):
    tally = Tally()
    for terms in ["soup", "soups"], ["Soup"], ["soup", "sopa"], ["sopas"], ["bread"]:
        tally.add(*review(*map(faulted, terms)))

    def rows(topics):
        found = topic_rows(tally.terms, topics)
        return [(row.name, {*row.terms}, row.figures["negative"].count) for row in found]

    assert rows([]) == [
        ("soup", {"soup", "soups"}, 3),
        ("sopa", {"sopa", "sopas"}, 2),
        ("bread", {"bread"}, 1),
    ]
    topics = [{"terms": {"Soup": 3, "sopa": 1, "unseen": 1}}, {"terms": {"soups": 1}}]
    assert rows(topics) == [
        ("soup", {"soup", "soups", "sopa", "sopas"}, 4),
        ("bread", {"bread"}, 1),
    ]


def test_topics_are_found_from_a_few_sentences_of_each_term(review):
    tally = Tally()
    for day in range(50):
        tally.add(*review((f"Bad soup, day {day}.", *faulted("soup")[1:]), faulted("bread")))
    assert [*tally.terms.sentences()] == ["Bad bread.", *(f"Bad soup, day {d}." for d in range(3))]


def test_a_sentence_keeps_its_terms_at_its_own_offsets(review):
    tally = Tally()
    tally.add(*review(*((f"Bad {t}.", t, "Bad", "food", "negative") for t in ("soup", "tea"))))
    [aspect] = tally.terms.sentences()["Bad tea."]
    assert (aspect["term"], aspect["start_char"], aspect["opinion"]) == ("tea", 4, "Bad")
