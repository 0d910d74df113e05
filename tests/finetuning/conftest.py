import pytest

from xlmrsa_spacy.finetuning import workflow
from xlmrsa_spacy.gold import Review


@pytest.fixture
def toy_world(monkeypatch, toy_reviews):
    """The toy reviews stand in for the general ones, and nothing is quantised."""
    texts = [Review(review.text) for review in toy_reviews]
    monkeypatch.setattr(workflow, "rehearsal_reviews", lambda: texts)
    monkeypatch.setattr(workflow, "held_out_reviews", lambda: toy_reviews)
    monkeypatch.setattr(workflow, "can_quantize", lambda nlp: False)
