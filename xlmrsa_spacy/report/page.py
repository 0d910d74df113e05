"""One HTML file that needs nothing else: its styles, script and quotes are inside."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from statistics import fmean

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..evaluation.groups import MIN_REVIEWS
from ..ratings import SentimentMap
from ..records import Topic
from ..text.tokenizer import encodable
from .dates import Month, first_day
from .evidence import compressed, list_query, page_data
from .sections import coverage_rows, group_rows, ranked_categories, slice_row
from .tally import Subject, Tally
from .topics import topic_rows
from .trends import trend

_SCRIPTS = ("dom.js", "search.js", "quotes.js", "export.js", "list.js", "tables.js")


def render_page(
    tally: Tally, *, title: str, notes: Sequence[str] = (), topics: Sequence[Topic] = ()
) -> str:
    """The report on a tally that has at least one review.

    notes: What was left out.
    topics: Which terms mean the same. Without them, only the spellings of a word are merged.
    """
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": _percent,
        "month": _month,
        "label": _label,
        "query": partial(list_query, tally),
    }
    templates = files(__package__).joinpath("templates")
    script = "\n".join(templates.joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    things = topic_rows(tally.terms, topics)
    labels = tally.own_labels
    has_negative = not labels or "negative" in labels
    categories = ranked_categories(tally)
    faulted = [name for name in categories if tally.figures[name, "negative"].count]
    subjects: list[Subject] = [None, *faulted]
    page = environment.get_template("report.html").render(
        title=title,
        notes=notes,
        tally=tally,
        total=tally.all.reviews.count,
        rating=fmean(tally.all.ratings) if tally.all.ratings else None,
        categories=categories,
        faulted=faulted,
        scale=_scale(tally.scale),
        labels=labels,
        has_negative=has_negative,
        topics=things,
        by_meaning=bool(topics),
        coverage=coverage_rows(tally) if categories else [],
        months=[slice_row(month, tally.months[month], subjects) for month in sorted(tally.months)],
        trend=trend(tally, subjects) if tally.months and has_negative else None,
        groups={name: group_rows(name, own, subjects) for name, own in tally.groups.items()},
        min_reviews=MIN_REVIEWS,
        data=compressed(page_data(tally, things)),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return encodable(page)


def _scale(scale: SentimentMap) -> str:
    if scale.worst in (0, 1) and scale.best > scale.worst:
        return f"out of {scale.best:g}"
    return f"on a scale of {scale.worst:g} (worst) to {scale.best:g} (best)"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _month(month: Month, pattern: str = "%b %Y") -> str:
    return first_day(month).strftime(pattern)


def _label(name: str) -> str:
    return (name[:1].upper() + name[1:]).replace("_", " ")
