"""The terms that reviews use, and which of them are spellings of one word."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from ..records import Aspect, sentence_offsets, shift_aspect
from ..text.words import folded, normalize

_ARTICLE = regex.compile(r"\A(?:(?:the|les?|la|el|los|las|il|der|die|das|het|de) |l'|ال(?=...))")
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]")
_PLURAL_ENDINGS = ("s", "es", "x")
_SHORTEST_SINGULAR = 3
# In shorter words one letter makes another word: "pasta" and "paste", "waiter" and "water".
_SHORTEST_MISSPELT, _LONGEST_MISSPELT = 7, 30
# A slip is this many times rarer than its word. "packing" beside "parking" seldom is.
_RARITY = 10
# These bound the time that finding topics takes, whatever the number of reviews.
_SENTENCES_FOR_A_TERM, _TERMS_WITH_SENTENCES, _LONGEST_SENTENCE = 3, 10_000, 1000


@dataclass
class Term:
    """One form of a term: the numbers of its reviews by sentiment, and its first sentences.

    Each sentence has its aspects with a term, by its own offsets.
    """

    reviews: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    spellings: Counter[str] = field(default_factory=Counter)
    categories: Counter[str | None] = field(default_factory=Counter)
    sentences: list[tuple[str, list[Aspect]]] = field(default_factory=list)


class TermIndex:
    """The explicit terms of some reviews, by `term_key`."""

    def __init__(self) -> None:
        self._terms: dict[str, Term] = defaultdict(Term)
        self._reviews = 0

    def add(self, text: str, aspects: Sequence[Aspect]) -> None:
        """Count one review."""
        self._reviews += 1
        for aspect in aspects:
            if not (spelling := aspect["term"]):
                continue
            term = self._terms[term_key(spelling)]
            if self._reviews in (reviews := term.reviews[aspect["sentiment"] or ""])[-1:]:
                continue
            reviews.append(self._reviews)
            term.spellings[" ".join(spelling.split()) or spelling] += 1
            term.categories[aspect["category"]] += 1
            start, end = sentence_offsets(aspect)
            if len(term.sentences) < _SENTENCES_FOR_A_TERM and end - start <= _LONGEST_SENTENCE:
                sentence = text[start:end]
                own = (a for a in aspects if a["term"] and sentence_offsets(a) == (start, end))
                term.sentences.append((sentence, [shift_aspect(a, sentence, -start) for a in own]))

    def by_frequency(self) -> dict[str, Term]:
        return dict(
            sorted(self._terms.items(), key=lambda item: (-item[1].spellings.total(), item[0]))
        )

    def sentences(self) -> dict[str, list[Aspect]]:
        """A few for each of the commonest terms, which is enough to tell what the terms mean."""
        common = [*self.by_frequency().values()][:_TERMS_WITH_SENTENCES]
        return dict(sentence for term in common for sentence in term.sentences)


def group_key(name: str) -> str:
    """One form for the spellings of a group's name, such as "México" and "MEXICO"."""
    return " ".join(folded(name).split()).rstrip(".")


@lru_cache(maxsize=2**15)
def term_key(term: str) -> str:
    """One form for all that differ in case, accents, stretching, spacing or a leading article."""
    plain = folded(normalize(term))
    return _NOT_A_LETTER.sub("", _ARTICLE.sub("", plain)) or plain


def merge_variants(
    categories: Mapping[str, str | None], counts: Mapping[str, int]
) -> dict[str, str]:
    """For each key, the key that stands for it.

    categories: Each key's usual category, with the most frequent key first.
    counts: How often each key is used.

    A plural joins its singular. A long word joins a far more frequent one of its category that
    has the same first letter and is one slip of the pen away.
    """
    merged: dict[str, str] = {}
    by_deletion: dict[tuple[str | None, str], tuple[str, int]] = {}
    for key, category in categories.items():
        singulars = (key.removesuffix(end) for end in _PLURAL_ENDINGS if key.endswith(end))
        word = next((s for s in singulars if len(s) >= _SHORTEST_SINGULAR and s in categories), key)
        if word not in merged:
            forms = [(category, form) for form in _deletions(word)]
            near = (by_deletion[form] for form in forms if form in by_deletion)
            merged[word] = next((w for w, uses in near if uses >= _RARITY * counts[key]), word)
            if merged[word] == word:
                for form in forms:
                    by_deletion.setdefault(form, (word, counts[key]))
        merged[key] = merged[word]
    return merged


def _deletions(word: str) -> list[str]:
    """Two words share one of these if a letter was added, dropped, changed or moved."""
    if not _SHORTEST_MISSPELT <= len(word) <= _LONGEST_MISSPELT or not word.isalpha():
        return []
    return [word, *(word[:i] + word[i + 1 :] for i in range(1, len(word)))]
