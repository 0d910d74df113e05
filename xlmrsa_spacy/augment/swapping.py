"""Swap a term for another, so that a model learns the construction and not the noun."""

import random
from collections import defaultdict
from dataclasses import replace

from ..editing import edit_review
from ..gold import Review, with_topic
from ..records import Aspect, opinion_offsets, term_offsets

# A language, and a category or None for any.
type _Pool = tuple[str | None, str | None]

_LONGEST_TERM = 25
_FOREIGN_SHARE = 0.15


class TermSwapper:
    """Draws from the terms that it has seen. Each counts once, so rare nouns come as often.

    same_category: The share of swaps that stay within the term's category and language.
    """

    def __init__(self, generator: random.Random, *, same_category: float) -> None:
        self._generator, self._same_category = generator, same_category
        self._seen: set[tuple[_Pool, str]] = set()
        self._terms: dict[_Pool, list[str]] = defaultdict(list)

    def remember(self, review: Review) -> None:
        for aspect in review.aspects:
            if (term := aspect["term"]) and len(term) <= _LONGEST_TERM:
                for pool in (review.language, None), (review.language, aspect["category"]):
                    if (pool, term) not in self._seen:
                        self._seen.add((pool, term))
                        self._terms[pool].append(term)

    def __call__(self, review: Review) -> Review:
        """The review with one term replaced. It loses its topic, and may lose its category."""
        free = [aspect for aspect in review.aspects if _is_free(aspect, review)]
        if not (free and (review.language, None) in self._terms):
            return review
        old = self._generator.choice(free)
        language, category = self._choose_pool(review.language, old["category"])
        new = self._generator.choice(self._terms[language, category])
        if (old["term"] or "")[0].isupper():
            new = new[0].upper() + new[1:]
        start, end = term_offsets(old) or (0, 0)
        aspects = [
            _swapped(aspect, category) if term_offsets(aspect) == (start, end) else aspect
            for aspect in review.aspects
        ]
        return edit_review(replace(review, aspects=aspects, taught=None), [(start, end, new)])

    def _choose_pool(self, language: str | None, category: str | None) -> _Pool:
        if self._generator.random() < self._same_category and (language, category) in self._terms:
            return language, category
        if self._generator.random() < _FOREIGN_SHARE:
            return self._generator.choice([pool for pool in self._terms if pool[1] is None])
        return language, None


def _is_free(aspect: Aspect, review: Review) -> bool:
    """Whether it has a term that overlaps no other term and no opinion words."""
    if not (own := term_offsets(aspect)):
        return False
    terms = {term_offsets(other) for other in review.aspects} - {own}
    others = filter(None, terms | set(map(opinion_offsets, review.aspects)))
    return not any(start < own[1] and own[0] < end for start, end in others)


def _swapped(aspect: Aspect, category: str | None) -> Aspect:
    copy = with_topic(aspect, None)
    copy.pop("topic", None)
    copy["category"] = category if category == aspect["category"] else None
    return copy
