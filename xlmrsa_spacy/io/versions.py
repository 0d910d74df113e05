"""The versions of what is saved."""

from typing import Any

from ..errors import InputError

PIPELINE_FORMAT = 3
RESULTS_FORMAT = 2
VERSION_COLUMN = "xlmrsa_format"
"""The column in which saved results give their format."""


def check_format(kind: str, version: int, *, newest: int) -> None:
    """Refuse a saved `kind` of thing, such as "corpus", that a later release wrote."""
    if version > newest:
        raise InputError(
            f"The {kind} has format version {version}, and this release reads up to version "
            f"{newest}. Upgrade xlmrsa_spacy."
        )


def check_pipeline_format(header: dict[str, Any]) -> None:
    """Each trained component carries the version, since any of them may be loaded alone.

    One that states none is of the first.
    """
    check_format("pipeline", header.get("format", 1), newest=PIPELINE_FORMAT)
