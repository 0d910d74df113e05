"""Reviews with one label each, from a label column, from ratings or from TextBlob.

The label is kept in `Review.overall`. From a column it may be any word, not only a sentiment.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..analysis.inputs import Reviews
from ..corpora.docbin import SUFFIX, read_corpus
from ..corpora.report import CorpusFile, Report
from ..errors import InputError, require_extra
from ..gold import Review
from ..io.review_table import Reading
from ..io.rows import cell_text, find_cell
from ..ratings import FIVE_STARS, SentimentMap, polarity_sentiment

_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")


@dataclass(frozen=True, kw_only=True)
class Labelling:
    """Where texts and labels are. With no `label`, `rating` or `textblob`, the column "label".

    reading: How to read a table, and where its text is.
    label, rating, language, group: Names of a table's columns.
    scale: The worst and the best rating.
    drop_neutral: Leave out neutral reviews, such as those with a middle rating.
    """

    reading: Reading = field(default_factory=Reading)
    label: str | None = None
    rating: str | None = None
    scale: tuple[float, float] = FIVE_STARS
    textblob: bool = False
    drop_neutral: bool = False
    language: str | None = None
    group: str | None = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.label, self.rating, self.textblob))) > 1:
            raise InputError(
                "Labels have one source. Give --label-column, --rating-column or --textblob."
            )

    @property
    def origin(self) -> str:
        """Where the labels come from, as every output states it."""
        if self.textblob:
            return "automatic: TextBlob's English lexicon, so scores measure agreement with it"
        return "ratings from {:g} to {:g}".format(*self.scale) if self.rating else "given"


def read_labelled(paths: Sequence[Path], labelling: Labelling, report: Report) -> list[Review]:
    """The reviews of tables or corpora. `report` is told of those that are left out."""
    reviews = []
    for path in paths:
        file = CorpusFile(path, report=report)
        read = _corpus_reviews if path.is_dir() or path.suffix == SUFFIX else _table_reviews
        for line, review in read(file, labelling):
            if labelling.textblob:
                review.overall = textblob_label(review.text)
            if not review.text.strip():
                file.note(line, "empty text left out")
            elif not review.overall:
                file.note(line, "review without a label left out")
            elif labelling.drop_neutral and review.overall == "neutral":
                file.note(line, "neutral review left out")
            else:
                reviews.append(review)
    return reviews


def textblob_label(text: str) -> str:
    require_extra("baselines", "textblob", feature="Automatic labelling")
    from textblob import TextBlob

    polarity = TextBlob(text).polarity
    return "positive" if polarity > 0 else "negative" if polarity < 0 else "neutral"


def _corpus_reviews(file: CorpusFile, labelling: Labelling) -> Iterator[tuple[int, Review]]:
    """A text with no verdict of its own takes the one that all of its aspects share."""
    if labelling.label or labelling.rating or labelling.group:
        raise InputError(
            f"{file.path} is a corpus, with no columns. Leave out the --*-column options."
        )
    for number, review in enumerate(read_corpus(file.path), start=1):
        sentiments = {aspect["sentiment"] for aspect in review.aspects}
        shared = sentiments.pop() if len(sentiments) == 1 else None
        yield number, replace(review, overall=review.overall or shared)


def _table_reviews(file: CorpusFile, labelling: Labelling) -> Iterator[tuple[int, Review]]:
    verdict = None if labelling.textblob else labelling.rating or labelling.label or "label"
    columns = verdict, labelling.language, labelling.group
    options = "--rating-column" if labelling.rating else "--label-column"
    reviews = Reviews([file.path], **vars(labelling.reading))
    file.report.choices += reviews.choices
    for option, name in zip((options, "--language-column", "--group-column"), columns, strict=True):
        reviews.check_column(option, name)
    ratings = SentimentMap(scale=labelling.scale)
    for entry in reviews:
        label, language, group = (
            cell_text(name and find_cell(entry.cells, name)).strip() for name in columns
        )
        if labelling.rating and entry.text.strip():
            try:
                polarity = ratings.polarity_if_rated(label)
            except InputError as error:
                raise InputError(f"{entry.place}: {error}") from error
            label = "" if polarity is None else polarity_sentiment(polarity)
        review = Review(entry.text.strip(), overall=_label_key(label), group=group or None)
        yield entry.place.number, replace(review, language=language.lower() or None)


def _label_key(label: str) -> str:
    """One spelling for "Good" and "good.", and for "1" and "1.0"."""
    key = unicodedata.normalize("NFKC", label).lower().rstrip(".")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(key)) else key
