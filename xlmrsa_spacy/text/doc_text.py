"""A Doc's text without the cost of `Doc.text`, which makes a Token of every word each time."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc

# Not in `user_data`, which is saved with the Doc and copied to the Docs of its spans.
_TEXTS: WeakKeyDictionary[Doc, str] = WeakKeyDictionary()


def remember_text(doc: Doc, text: str) -> str:
    _TEXTS[doc] = text
    return text


def doc_text(doc: Doc) -> str:
    """`doc.text`, which no annotation or retokenization changes."""
    return _TEXTS.get(doc) or remember_text(doc, doc.text)
