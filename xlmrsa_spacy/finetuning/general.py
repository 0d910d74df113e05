"""The general reviews that ship with the package: model-written, in many languages and trades.

projects/finetune/sample.py draws both files from the bundled pipeline's own labels.
"""

from pathlib import Path

import srsly

from ..corpora.conversion import read_labels
from ..corpora.report import Report
from ..gold import Review

REHEARSAL_FILE = Path(__file__).parent / "rehearsal.jsonl.gz"
HELD_OUT_FILE = Path(__file__).parent / "held_out.jsonl.gz"


def rehearsal_reviews() -> list[Review]:
    """Texts from each language in turn. They need no labels: the starting pipeline gives those."""
    return [Review(row["text"]) for row in srsly.read_gzip_jsonl(REHEARSAL_FILE)]


def held_out_reviews() -> list[Review]:
    """Model-labelled texts that neither the bundled pipelines nor rehearsal train on."""
    return read_labels([HELD_OUT_FILE], Report())
