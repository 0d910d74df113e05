"""Counts of reviews, each with the filters that list the reviews that it counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from ..analysis.results import Result
from ..analysis.schema import Entry
from ..io.rows import cell_text, find_cell
from ..ratings import FIVE_STARS, SentimentMap, polarity_sentiment
from ..records import SENTIMENTS
from .dates import Month
from .quotes import Quotes, category_of, make_quote
from .terms import TermIndex, group_key

LANGUAGE = "language"
UNKNOWN = "(unknown)"
# Many guests write "Very good hotel.", so a shorter text that recurs is no sign of a copy.
_SHORTEST_REPEAT = 30

Subject = str | None
"""A category, or None for the review as a whole."""
Filters = dict[str, Any]
"""As templates/search.js reads them, but with a `Month` for a month and a key for a group."""


@dataclass
class Figure:
    count: int = 0
    filters: Filters = field(default_factory=dict)

    def add(self, filters: Filters) -> None:
        self.count += 1
        self.filters = filters


def merge_figures(figures: Iterable[Figure]) -> Figure:
    """The sum, with the filters that all share and the period that spans theirs."""
    if not (counted := [figure for figure in figures if figure.count]):
        return Figure()
    own = [figure.filters for figure in counted]
    shared = {key: value for key, value in own[0].items() if all(f.get(key) == value for f in own)}
    if all("from" in filters for filters in own):
        shared |= {"from": min(f["from"] for f in own), "to": max(f["to"] for f in own)}
    return Figure(sum(figure.count for figure in counted), shared)


@dataclass
class Slice:
    """Some reviews, such as a month's or a hotel's.

    verdicts: By overall label.
    faults: How many reviews fault exactly each set of subjects, by their language if it is known.
    spellings: What the reviews call the group.
    months: A group's reviews in each month.
    """

    reviews: Figure = field(default_factory=Figure)
    complaints: dict[Subject, Figure] = field(default_factory=lambda: defaultdict(Figure))
    verdicts: dict[str, Figure] = field(default_factory=lambda: defaultdict(Figure))
    faults: Counter[tuple[frozenset[Subject], str | None]] = field(default_factory=Counter)
    ratings: list[float] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)
    months: dict[Month, Slice] = field(default_factory=lambda: defaultdict(Slice))

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]


def merge_slices(slices: Sequence[Slice]) -> Slice:
    merged = Slice(merge_figures(part.reviews for part in slices))
    for part in slices:
        merged.faults.update(part.faults)
        merged.ratings += part.ratings
        for subject, figure in part.complaints.items():
            merged.complaints[subject] = merge_figures([merged.complaints[subject], figure])
        for label, figure in part.verdicts.items():
            merged.verdicts[label] = merge_figures([merged.verdicts[label], figure])
    return merged


@dataclass
class Coverage:
    """A language's negative or low-rated reviews, and those in which no complaint was found."""

    unhappy: Figure = field(default_factory=Figure)
    unexplained: Figure = field(default_factory=Figure)


class Tally:
    """Everything that a report shows. A review counts once in a figure, however often it says so.

    group_by: Columns. `LANGUAGE` means the detected language, in a row with no such column.
    scale: The worst rating and the best.
    """

    def __init__(
        self, *, group_by: Sequence[str] = (), scale: Sequence[float] = FIVE_STARS
    ) -> None:
        self.scale = SentimentMap(scale=scale)
        self.all = Slice()
        self.wordless = 0
        self.repeats = Figure()
        self.figures: dict[tuple[Subject, str], Figure] = defaultdict(Figure)
        self.terms = TermIndex()
        self.months: dict[Month, Slice] = defaultdict(Slice)
        self.groups: dict[str, dict[str, Slice]] = {name: defaultdict(Slice) for name in group_by}
        self.coverage: dict[str, Coverage] = defaultdict(Coverage)
        self.quotes = Quotes()
        # Ratings without words, of a month or a group that has no review yet and may get none.
        self._early: dict[tuple[int, Any], list[float]] = defaultdict(list)
        self._texts: set[bytes] = set()

    @property
    def own_labels(self) -> list[str]:
        """The overall labels, unless all are sentiments. A user's classifier may have any."""
        labels = sorted(label for label, figure in self.all.verdicts.items() if figure.count)
        return [] if set(labels) <= set(SENTIMENTS) else labels

    def add(
        self,
        entry: Entry,
        result: Result,
        *,
        month: Month | None = None,
        rating: float | None = None,
    ) -> None:
        overall, language = result["overall_sentiment"], result["detected_language"] or UNKNOWN
        label = overall["sentiment"] if overall else None
        aspects = [aspect for aspect in result["aspect_sentiment"] if aspect["sentiment"]]
        names = {column: _group_name(entry, column, language) for column in self.groups}
        keys = {column: group_key(name) for column, name in names.items()}
        places: list[tuple[dict[Any, Slice], Any, Filters]] = [
            (self.groups[column], key, {f"by.{column}": key}) for column, key in keys.items()
        ]
        period = {"from": month, "to": month}
        if month is not None:
            places.append((self.months, month, period))
        if not overall and not aspects:
            self.wordless += 1
            if rating is not None:
                self.all.ratings.append(rating)
                for within, key, _ in places:
                    known = within[key].ratings if key in within else self._early[id(within), key]
                    known.append(rating)
            return
        slices: list[tuple[Slice, Filters]] = [(self.all, {})]
        for within, key, filters in places:
            slices.append((within[key], filters))
            within[key].ratings += self._early.pop((id(within), key), [])
        for column, key in keys.items():
            (group := self.groups[column][key]).spellings[names[column]] += 1
            if month is not None:
                slices.append((group.months[month], {f"by.{column}": key} | period))

        said: dict[tuple[Subject, str], Filters] = {
            (category, sentiment): {"category": category, "sentiment": sentiment}
            for category, sentiment in ((category_of(a), a["sentiment"] or "") for a in aspects)
        }
        if label is not None:
            said[None, label] = {"overall": label}
        for key, filters in said.items():
            self.figures[key].add(filters)
        faulted = frozenset(subject for subject, sentiment in said if sentiment == "negative")
        for part, filters in slices:
            part.reviews.add(filters)
            part.faults[faulted, result["detected_language"]] += 1
            part.ratings += [] if rating is None else [rating]
            if label is not None:
                part.verdicts[label].add(filters | said[None, label])
            for subject in faulted:
                part.complaints[subject].add(filters | said[subject, "negative"])

        flags = []
        if label == "negative" or self._is_low(rating):
            flags.append("unhappy")
            self.coverage[language].unhappy.add({"only": "unhappy", "language": language})
            if faulted <= {None}:
                flags.append("unexplained")
                self.coverage[language].unexplained.add(
                    {"only": "unexplained", "language": language}
                )
        if self._is_repeat(entry.text):
            flags.append("repeated")
            self.repeats.add({"only": "repeated"})
        self.terms.add(entry.text, aspects)
        self.quotes.add(
            make_quote(
                entry,
                aspects,
                language=language,
                overall=label,
                month=month,
                rating=rating,
                groups=tuple(keys.values()),
                flags=tuple(flags),
            )
        )

    def _is_low(self, rating: float | None) -> bool:
        return rating is not None and polarity_sentiment(self.scale.polarity(rating)) == "negative"

    def _is_repeat(self, text: str) -> bool:
        if len(words := " ".join(text.split())) < _SHORTEST_REPEAT:
            return False
        known = len(self._texts)
        self._texts.add(blake2b(words.encode(errors="surrogatepass"), digest_size=12).digest())
        return len(self._texts) == known


def _group_name(entry: Entry, column: str, language: str) -> str:
    name = " ".join(cell_text(find_cell(entry.cells, column)).split())
    return name or (language if column.casefold() == LANGUAGE else UNKNOWN)
