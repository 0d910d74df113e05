import runpy
from pathlib import Path

import numpy as np
import pytest
import spacy.lang
from hypothesis import given, settings
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, RAW_FLOOR, LanguageIdentifier

from xlmrsa_spacy.text.ngram_model import load_ngram_model


@pytest.fixture(scope="module")
def original():
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def check(original, text):
    model, expected = load_ngram_model(), dict(original.rank(text))
    scores = model.score(text)
    assert (scores is None) == (max(expected.values()) == RAW_FLOOR)
    if scores is not None:
        # Of a language's two scripts, the likelier one counts.
        found = {model.labels[column]: scores[column] for column in np.argsort(scores)}
        assert found == pytest.approx(expected, rel=1e-5)


def test_the_scores_are_those_of_py3langid_in_every_language(original):
    files = sorted(Path(spacy.lang.__file__).parent.glob("*/examples.py"))
    assert len(files) > 50
    for file in files:
        sentences = runpy.run_path(file)["sentences"]
        for text in *sentences[:2], " ".join(sentences), sentences[0].upper():
            check(original, text)


@given(text=st.text(st.characters(exclude_categories=())))
@settings(derandomize=True, deadline=None, max_examples=100)
def test_the_scores_are_those_of_py3langid_for_any_text(original, text):
    check(original, text)
