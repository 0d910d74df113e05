"""What the page's script searches, and the links from figures into it."""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any
from urllib.parse import urlencode

from ..text.tokenizer import encodable
from .dates import Month, first_day
from .sections import ranked_categories, split_groups
from .tally import Figure, Tally
from .topics import TopicRow


def list_query(tally: Tally, figure: Figure) -> str:
    """The figure's filters as they are written in a link, with months and groups by name."""
    filters = dict(figure.filters)
    for name in filters.keys() & {"from", "to"}:
        filters[name] = _iso_month(filters[name])
    for column, groups in tally.groups.items():
        if (key := filters.get(f"by.{column}")) in groups:
            filters[f"by.{column}"] = groups[key].name
    return urlencode({encodable(name): encodable(value) for name, value in filters.items()})


def page_data(tally: Tally, topics: Sequence[TopicRow]) -> dict[str, Any]:
    """As templates/search.js unpacks it. A review gives each value as its place in `values`."""
    values: dict[Hashable, int] = defaultdict(count().__next__)
    topic_of = {form: row.name for row in topics for form in row.forms}
    names = [{key: part.name for key, part in own.items()} for own in tally.groups.values()]
    # The newest first. The sort is stable.
    quotes = sorted(tally.quotes, key=lambda quote: -(quote.month or 0))
    reviews = [
        [
            quote.text,
            quote.row,
            [
                values[value]
                for value in (
                    quote.source,
                    quote.language,
                    quote.overall,
                    None if quote.month is None else _iso_month(quote.month),
                    None if quote.rating is None else f"{round(quote.rating, 2):g}",
                    quote.flags,
                    *(own[key] for own, key in zip(names, quote.groups, strict=True)),
                )
            ],
            *(
                [values[category], values[sentiment], values[topic_of.get(form or "")], *offsets]
                for category, sentiment, form, offsets in quote.aspects
            ),
        ]
        for quote in quotes
    ]
    columns = []
    for column, groups in tally.groups.items():
        shown, rest = split_groups(groups)
        columns.append(
            {
                "name": column,
                "groups": [part.name for part in shown + rest],
                "shown": len(shown),
            }
        )
    return {
        "total": tally.all.reviews.count,
        "categories": ranked_categories(tally),
        "columns": columns,
        "topics": [
            [row.terms, row.figures["negative"].count, row.figures["positive"].count]
            for row in topics
        ],
        "values": [*values],
        "reviews": reviews,
    }


def compressed(data: dict[str, Any]) -> str:
    """Deflated JSON in Base64, which a browser's HTML parser passes much faster than the JSON."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return b64encode(zlib.compress(encodable(text).encode())).decode()


def _iso_month(month: Month) -> str:
    return f"{first_day(month):%Y-%m}"
