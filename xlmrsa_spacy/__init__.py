"""Multilingual aspect-based sentiment analysis for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .loading import load
from .records import (
    Aspect,
    Candidate,
    CategorySentiment,
    CultureShift,
    OverallSentiment,
    Polarity,
    Shift,
    Topic,
)

if TYPE_CHECKING:
    from .analysis.display import render
    from .analysis.frames import analyze_series, to_dataframe
    from .analysis.ray import analyze_dataset
    from .analysis.topics import find_topics
    from .finetuning.workflow import finetune

__all__ = [
    "Aspect",
    "Candidate",
    "CategorySentiment",
    "CultureShift",
    "InputError",
    "OverallSentiment",
    "Polarity",
    "Shift",
    "Topic",
    "analyze_dataset",
    "analyze_series",
    "find_topics",
    "finetune",
    "load",
    "render",
    "to_dataframe",
]
__version__ = "0.2.0"

# Every `spacy.load` imports this module, so these wait until they are asked for.
_LAZY = {
    "analyze_dataset": "analysis.ray",
    "analyze_series": "analysis.frames",
    "find_topics": "analysis.topics",
    "finetune": "finetuning.workflow",
    "render": "analysis.display",
    "to_dataframe": "analysis.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
