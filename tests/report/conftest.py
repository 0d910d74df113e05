import pytest

from xlmrsa_spacy.analysis.schema import Entry
from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.records import make_aspect
from xlmrsa_spacy.verdicts import category_verdicts

HERE = Place("line", 2)


@pytest.fixture(scope="session")
def review():
    """Makes an entry and its result from (sentence, term, opinion, category, sentiment)."""

    def make(*clauses, language="en", overall=None, place=HERE, **cells):
        text = " ".join(clause[0] for clause in clauses)
        aspects, start = [], 0
        for sentence, term, opinion, category, sentiment in clauses:
            term_at, opinion_at = (
                words and (at := start + sentence.index(words), at + len(words))
                for words in (term, opinion)
            )
            aspects.append(
                make_aspect(
                    text,
                    term=term_at,
                    opinion=opinion_at,
                    category=category,
                    sentiment=sentiment,
                    sentence=(start, start + len(sentence)),
                )
            )
            start += len(sentence) + 1
        overall = {"sentiment": overall or clauses[0][-1], "confidence": 1.0, "scores": {}}
        return Entry(place, cells, text), {
            "aspect_sentiment": aspects,
            "category_sentiment": category_verdicts(aspects),
            "overall_sentiment": overall,
            "detected_language": language,
        }

    return make
