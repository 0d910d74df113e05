"""Augmenters of a training corpus: the noise of real reviews, and XLM-RSA's three perturbations.

`level` is the share of texts that are changed, and `rate` the share of their words.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..augment.noise import NOISES, as_neighbours, is_one_sentence, run_on, traditional_chinese
from ..augment.perturbations import RATE, Perturbation
from ..augment.swapping import TermSwapper
from ..errors import check_share
from ..gold import Review, get_gold, get_topic
from ..pipeline.categorizer import NAME_WORD
from ..records import make_aspect
from .corpus import Augmenter, make_example

_LEVEL = 0.3
_SHORT_CHARACTERS = 90
_TRADITIONAL_SHARE = 0.3


@registry.augmenters("xlmrsa.Noise.v1")
def make_noise(*, level: float = _LEVEL, run_ons: float = 0.2, seed: int = 0) -> Augmenter:
    """Letter case, punctuation, accents, typos, emoji and bullets, and Traditional Chinese.

    level: The share of texts that get one of these.
    run_ons: The share of short, fully labelled sentences that are joined to an earlier one.
    """
    check_share("level", level)
    check_share("run_ons", run_ons)
    generator = random.Random(seed)
    earlier: list[Review] = []

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        review = original = get_gold(example.reference)
        if level and review.language == "zh" and generator.random() < _TRADITIONAL_SHARE:
            review = traditional_chinese(review)
        if review.complete >= {"terms", "implicit"} and is_one_sentence(
            review.text, _SHORT_CHARACTERS
        ):
            if earlier and generator.random() < run_ons:
                review = run_on(earlier.pop(), review, generator)
            else:
                earlier[:] = [review]
        if generator.random() < level:
            review = generator.choice(NOISES)(review, generator)
        yield example if review is original else make_example(nlp, review)

    return augment


@registry.augmenters("xlmrsa.TermSwap.v1")
def make_term_swap(
    *, level: float = 0.2, sources: str = "*", same_category: float = 0.0, seed: int = 0
) -> Augmenter:
    """Replace a term by one from any earlier text, in the texts whose source matches `sources`.

    same_category: The share of swaps that stay within the term's category, and so still teach it.
    """
    check_share("level", level)
    generator = random.Random(seed)
    swapper = TermSwapper(generator, same_category=check_share("same_category", same_category))

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        review = get_gold(example.reference)
        swapper.remember(review)
        chosen = "terms" in review.complete and fnmatch(review.source or "", sources)
        if chosen and generator.random() < level:
            example = make_example(nlp, swapper(review))
        yield example

    return augment


@registry.augmenters("xlmrsa.Neighbours.v1")
def make_neighbours(*, level: float = 0.25, seed: int = 0) -> Augmenter:
    """Join short sentences of one source into a text, for an encoder that reads with `context`."""
    check_share("level", level)
    generator = random.Random(seed)
    earlier: dict[str | None, Review] = {}

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        review = get_gold(example.reference)
        if "terms" in review.complete and is_one_sentence(review.text):
            if review.source not in earlier and generator.random() < level:
                earlier[review.source] = review
                return
            if first := earlier.pop(review.source, None):
                joined = as_neighbours(first, review, generator)
                example = make_example(nlp, replace(joined, language=review.language))
        yield example

    return augment


@registry.augmenters("xlmrsa.Names.v1")
def make_names(*, level: float = 0.4, seed: int = 0) -> Augmenter:
    """Add one of a text's topics, terms or words as a text by itself, as a category's name is."""
    check_share("level", level)
    generator = random.Random(seed)

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        yield example
        review = get_gold(example.reference)
        topics = filter(None, map(get_topic, review.aspects))
        terms = filter(None, (aspect["term"] for aspect in review.aspects))
        kinds = [names for names in ([*topics], [*terms], NAME_WORD.findall(review.text)) if names]
        if kinds and generator.random() < level:
            name = generator.choice(generator.choice(kinds))
            yield make_example(nlp, Review(name, [make_aspect(name, term=(0, len(name)))]))

    return augment


@registry.augmenters("xlmrsa.Chain.v1")
def make_chain(*augmenters: Augmenter) -> Augmenter:
    """Each augmenter takes what the one before it gives."""

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        examples = [example]
        for augmenter in augmenters:
            examples = [new for old in examples for new in augmenter(nlp, old)]
        yield from examples

    return augment


@registry.augmenters("xlmrsa.CharacterNoise.v1")
def make_character_noise(*, level: float = _LEVEL, rate: float = RATE, seed: int = 0) -> Augmenter:
    return _augmenter(Perturbation("characters", rate), level, seed)


@registry.augmenters("xlmrsa.Synonyms.v1")
def make_synonyms(*, level: float = _LEVEL, rate: float = RATE, seed: int = 0) -> Augmenter:
    return _augmenter(Perturbation("synonyms", rate), level, seed)


@registry.augmenters("xlmrsa.WordDeletion.v1")
def make_word_deletion(*, level: float = _LEVEL, rate: float = RATE, seed: int = 0) -> Augmenter:
    return _augmenter(Perturbation("deletion", rate), level, seed)


def _augmenter(perturb: Perturbation, level: float, seed: int) -> Augmenter:
    check_share("level", level)
    generator = random.Random(seed)

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        if generator.random() < level:
            example = make_example(nlp, perturb(get_gold(example.reference), generator))
        yield example

    return augment
