"""Keep evaluation text, and its translations, out of what is trained on."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ..gold import Review
from ..io.parts import HEADINGS

_NOT_LETTERS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?\n。！？؟।]+")
# A review is the same review under the heading of the form field that it was written in.
_HEADING = re.compile(f"^(?:{'|'.join(filter(None, HEADINGS.values()))})")
# A shorter sentence inside a longer text, such as "We will be back", is anybody's phrase.
_MIN_SENTENCE_LETTERS = 30


def fingerprint(text: str) -> str:
    """A text without its case, accents, spacing and punctuation, which its copies differ in."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold()) or text.strip()


def fingerprints(text: str) -> set[str]:
    """The fingerprint of a text, and those of the longer sentences in it."""
    text = _HEADING.sub("", text)
    sentences = [piece for piece in _SENTENCE_END.split(text) if piece]
    inner = map(fingerprint, sentences) if len(sentences) > 1 else ()
    return {fingerprint(text), *(key for key in inner if len(key) >= _MIN_SENTENCE_LETTERS)}


class Translations:
    """The texts that say the same in other languages: those that share a `group`."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self.groups: dict[str | None, set[str]] = defaultdict(set)
        for review in reviews:
            self.groups[review.group] |= fingerprints(review.text)

    def held_out(self, reviews: Iterable[Review]) -> set[str]:
        """The fingerprints of `reviews` and of their translations."""
        own = {key for review in reviews for key in fingerprints(review.text)}
        return own.union(*(keys for keys in self.groups.values() if not own.isdisjoint(keys)))

    def leaks(self, review: Review, held_out: set[str]) -> bool:
        """Whether a text, or any translation of it, is held out. A group goes or stays as one."""
        return not held_out.isdisjoint(self.groups.get(review.group) or fingerprints(review.text))
