"""Change a labelled text and keep its offsets right."""

from dataclasses import replace

import numpy as np

from .gold import Review, TeacherVectors
from .records import Offsets, move_aspect, shift_aspect
from .text.plain import Edit, PlainText, apply_edits


def edit_review(review: Review, edits: list[Edit]) -> Review:
    """Replace stretches of the text, given in order and apart. No edit may remove a whole term."""
    edited = PlainText(apply_edits(review.text, edits), (edits,))

    def move(offsets: Offsets) -> Offsets:
        start, end = edited.to_plain(np.array(offsets)).tolist()
        return start, end

    taught = review.taught and TeacherVectors(
        edited.to_plain(review.taught.offsets), review.taught.vectors
    )
    aspects = [move_aspect(aspect, edited.text, move) for aspect in review.aspects]
    return replace(review, text=edited.text, aspects=aspects, taught=taught)


def join_reviews(first: Review, separator: str, second: Review) -> Review:
    """One text with the aspects of both, complete for the labels that both have."""
    text = first.text + separator + second.text
    shift = len(first.text) + len(separator)
    aspects = [shift_aspect(aspect, text, shift) for aspect in second.aspects]
    joined = Review(text, first.aspects + aspects, first.complete & second.complete)
    if first.taught and second.taught:
        joined.taught = TeacherVectors(
            np.concatenate([first.taught.offsets, second.taught.offsets + shift]),
            np.concatenate([first.taught.vectors, second.taught.vectors]),
        )
    return joined
