"""Pre-labelled sentences as tasks for Label Studio, and the labelling config that shows them.

https://labelstud.io/guide/predictions has the format.
"""

import json
from collections.abc import Sequence
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from ..corpora.annotation.scheme import label_name
from ..gold import Review
from ..records import SENTIMENTS

_TEXT, _TERMS, _IMPLICIT = "text", "terms", "implicit"
_COLOURS = {"positive": "#2e8540", "neutral": "#757575", "negative": "#d83933"}


def write_tasks(reviews: Sequence[Review], file: BinaryIO) -> None:
    tasks = [
        {
            "data": {_TEXT: review.text, "group": review.group},
            "predictions": [{"model_version": "xlmrsa", "result": _results(review)}],
        }
        for review in reviews
    ]
    file.write(json.dumps(tasks, ensure_ascii=False, indent=1).encode())


def write_config(categories: Sequence[str], file: BinaryIO) -> None:
    """One label for each category and sentiment, so that a term shows both at a glance."""
    view = Element("View")
    SubElement(view, "Header", value="Mark each thing that is judged")
    terms = SubElement(view, "Labels", name=_TERMS, toName=_TEXT)
    SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}", showLabels="true")
    SubElement(view, "Header", value="Opinions on something that the text does not name")
    implicit = SubElement(
        view, "Choices", name=_IMPLICIT, toName=_TEXT, choice="multiple", layout="select"
    )
    for category in categories or [""]:
        for sentiment in SENTIMENTS:
            name = label_name(category, sentiment)
            SubElement(terms, "Label", value=name, background=_COLOURS[sentiment])
            SubElement(implicit, "Choice", value=name)
    indent(view)
    ElementTree(view).write(file, encoding="utf-8", xml_declaration=False)


def _results(review: Review) -> list[dict[str, Any]]:
    results = []
    implicit: dict[str, None] = {}
    for number, aspect in enumerate(review.aspects):
        name = label_name(aspect["category"], aspect["sentiment"] or "neutral")
        if aspect["term"] is None:
            implicit[name] = None
            continue
        span = {"start": aspect["start_char"], "end": aspect["end_char"], "text": aspect["term"]}
        results.append(_result(f"term{number}", _TERMS, "labels", span | {"labels": [name]}))
    if implicit:
        results.append(_result(_IMPLICIT, _IMPLICIT, "choices", {"choices": [*implicit]}))
    return results


def _result(key: str, control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"id": key, "from_name": control, "to_name": _TEXT, "type": kind, "value": value}
