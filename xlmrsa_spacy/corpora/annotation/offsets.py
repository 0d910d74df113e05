"""The unit in which an export counts its offsets, which no export states.

JavaScript counts an emoji as two UTF-16 code units, and Python as one code point. Label Studio
has done both, and doccano counts code units or, by a project's setting, grapheme clusters.
"""

from collections.abc import Sequence
from typing import Literal, get_args

import regex

from ...records import Offsets
from ..alignment import cuts_word
from .exports import Annotation, LabelledSpan

Unit = Literal["code points", "UTF-16 code units", "grapheme clusters"]

_GRAPHEME = regex.compile(r"\X")
_NOWHERE = (0, 0)


def find_unit(annotations: Sequence[Annotation], *, usual: Unit) -> Unit:
    """The `usual` unit, unless another puts more of the spans on their words."""

    def fitting(unit: Unit) -> int:
        count = 0
        for annotation in annotations:
            positions = unit_positions(annotation.text, unit)
            count += sum(_fits(annotation.text, span, positions) for span in annotation.spans)
        return count

    return max(dict.fromkeys((usual, *get_args(Unit))), key=fitting)


def unit_positions(text: str, unit: Unit) -> Sequence[int]:
    """For each offset in `unit`, that in code points."""
    if unit == "grapheme clusters":
        return [0, *(cluster.end() for cluster in _GRAPHEME.finditer(text))]
    if unit == "UTF-16 code units":
        return [*(i for i, own in enumerate(text) for _ in range(1 + (own > "\uffff"))), len(text)]
    return range(len(text) + 1)


def span_offsets(span: LabelledSpan, positions: Sequence[int]) -> Offsets:
    """In code points. They are empty for a span that is not inside its text."""
    inside = 0 <= span.start < span.end < len(positions)
    return (positions[span.start], positions[span.end]) if inside else _NOWHERE


def _fits(text: str, span: LabelledSpan, positions: Sequence[int]) -> bool:
    start, end = span_offsets(span, positions)
    words = text[start:end]
    if span.quoted is not None:
        return words == span.quoted
    return bool(words) and words == words.strip() and not cuts_word(text, (start, end))
