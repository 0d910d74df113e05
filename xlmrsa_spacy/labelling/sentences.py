"""The sentences of some reviews, and a pipeline's labels for a person to correct."""

from collections.abc import Iterable, Iterator, Mapping

from spacy.language import Language
from spacy.vocab import Vocab

from ..analysis.results import Request, analyze_texts
from ..analysis.schema import Entry
from ..gold import Review
from ..io.categories import OTHER, is_other
from ..io.parts import HEADINGS, Part
from ..pipeline.categorizer import Categorizer
from ..pipeline.extractor import AspectExtractor
from ..pipeline.host import Xlmrsa
from ..text.plain import has_letters
from ..text.tokenizer import Tokenizer

# A longer run without a full stop is a whole review, and too much to check in one row.
LONGEST_SENTENCE = 1000


def distinct_sentences(entries: Iterable[Entry]) -> dict[str, str]:
    """Each sentence on one line, with the name of the first review that has it.

    One from a liked or a disliked column starts with "Pros: " or "Cons: ", as in training, since
    "the shower" alone cannot be labelled.
    """
    tokenizer = Tokenizer(Vocab())
    found: dict[str, str] = {}
    for number, entry in enumerate(entries, start=1):
        for start, end, polarity in entry.parts or [Part(0, len(entry.text), None)]:
            for words in _sentences(tokenizer, entry.text[start:end]):
                if len(words) <= LONGEST_SENTENCE and has_letters(words):
                    found.setdefault(HEADINGS[polarity] + words, f"review {number}")
    return found


def labelled_sentences(reviews: Iterable[Review]) -> set[str]:
    """Each labelled text, and its sentences as `distinct_sentences` gives them."""
    tokenizer = Tokenizer(Vocab())
    return {own for review in reviews for own in (review.text, *_sentences(tokenizer, review.text))}


def _sentences(tokenizer: Tokenizer, text: str) -> Iterator[str]:
    doc = tokenizer(text)
    return (" ".join(sentence.text.split()) for sentence in (doc.sents if len(doc) else ()))


def prelabel_sentences(nlp: Language, groups: Mapping[str, str]) -> Iterator[Review]:
    """groups: Each sentence, with the name of its review."""
    results = analyze_texts(nlp, map(Request, groups))
    for (text, group), result in zip(groups.items(), results, strict=True):
        yield Review(text, result["aspect_sentiment"], group=group)


def category_names(nlp: Language) -> list[str]:
    """The categories that the pipeline gives, which are those to offer."""
    names: list[str] = []
    for _, component in nlp.pipeline:
        if isinstance(component, Xlmrsa):
            names = category_names(component.nlp)
        elif isinstance(component, AspectExtractor):
            names = [*component.labels]
        elif isinstance(component, Categorizer) and (own := [*component.categories]):
            names = own if any(map(is_other, own)) else [*own, OTHER]
    return names
