import gc
import weakref

import spacy
from spacy.tokens import Doc

from xlmrsa_spacy.text.doc_text import doc_text
from xlmrsa_spacy.text.tokenizer import Tokenizer


def test_it_is_the_text_of_any_doc():
    nlp = spacy.blank("xx")
    doc = Tokenizer(nlp.vocab)(" Great  pizza \ud800.\nBad wine. ")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    empty = Doc(nlp.vocab)
    assert doc_text(empty) == ""
    for own in doc, doc[2:].as_doc(), nlp("Good soup"), empty.from_bytes(doc.to_bytes()):
        assert doc_text(own) == doc_text(own) == own.text


def test_it_keeps_no_doc_alive():
    reference = weakref.ref(Tokenizer(spacy.blank("xx").vocab)("Good soup"))
    gc.collect()
    assert reference() is None
