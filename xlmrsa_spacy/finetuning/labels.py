"""The user's labels: read, checked, and split into texts to train on and texts to score."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..corpora.conversion import read_labels
from ..corpora.report import Report
from ..corpora.splitting import group_copies, hold_out
from ..errors import InputError
from ..evaluation.matching import TASKS
from ..gold import Review

type LabelFile = str | os.PathLike[str]
type Labels = LabelFile | Sequence[LabelFile] | Sequence[Review]

_FEWEST_TEXTS = 10


def read_reviews(labels: Labels) -> list[Review]:
    """The labelled texts, ready to train on. A warning lists what was left out or changed."""
    given = [labels] if isinstance(labels, str | os.PathLike) else list(labels)
    files = [Path(own) for own in given if not isinstance(own, Review)]
    reviews = [own for own in given if isinstance(own, Review)]
    if files:
        reviews += read_labels(files, report := Report())
        if notes := [*report.summary()]:
            warnings.warn("\n".join(["In the labels:", *notes]), stacklevel=3)
    return _mask_implicit(reviews)


def split_reviews(
    reviews: Sequence[Review], dev_share: float, *, seed: int
) -> tuple[list[Review], list[Review]]:
    """The texts to train on, and those held out. Copies and groups stay on one side."""
    if not 0 < dev_share < 1:
        raise InputError(f"The dev share is {dev_share}. Give a number between 0 and 1, like 0.2.")
    if len(reviews) < _FEWEST_TEXTS:
        raise InputError(
            f"Fine-tuning needs at least {_FEWEST_TEXTS} labelled texts, and got {len(reviews)}."
        )
    train, held_out = hold_out(group_copies(reviews), dev_share, seed=seed)
    if not held_out:
        raise InputError("Nothing can be held out: all texts are in one group, or are copies.")
    if not any(TASKS["aspects"].keys(review.aspects) for review in train):
        raise InputError(
            "No text to train on has an aspect with both a term and a sentiment. To learn from "
            "labels of whole reviews, use `xlmrsa compare`."
        )
    return train, held_out


def _mask_implicit(reviews: Sequence[Review]) -> list[Review]:
    """Without this, labels that list only terms would teach that no aspect is ever implicit.

    An implicit aspect is learned through its category, so one without a category is masked too.
    """

    def implicit(review: Review) -> list[str | None]:
        return [aspect["category"] for aspect in review.aspects if aspect["term"] is None]

    listed = any(any(implicit(review)) for review in reviews)
    return [
        review
        if listed and all(implicit(review))
        else replace(review, complete=review.complete - {"implicit"})
        for review in reviews
    ]
