"""Stand-off labels: offsets into reviews that are kept in other files."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from ...gold import Review
from ...io.parts import HEADINGS
from ...io.reading import read_table
from ...text.tokenizer import encodable
from ..alignment import align
from ..assets import leaves_folder
from ..report import CorpusFile
from .own_labels import row_labels

_DIGITS = 16
_HEADINGS = {"pros": HEADINGS["positive"], "cons": HEADINGS["negative"]}


def read_standoff(file: CorpusFile) -> Iterator[Review]:
    """Own labels that have `file` and `sha256` in place of `text`, and list every kind in full.

    `file` is a table in the assets folder, and `sha256` starts the digest of one of its cells,
    stripped. A `heading` of pros or cons is put before the text.
    """
    tables: dict[str, dict[str, str]] = {}
    for row in read_table(file.path, required=["file", "sha256"]):
        name, digest = row.text("file"), row.text("sha256")
        path = file.assets / name
        if name not in tables:
            if leaves_folder(name) or not path.is_file():
                raise file.error(row.line, f"{name!r} is not a file in {file.assets}.")
            tables[name] = _cells_by_digest(path)
        if digest not in tables[name]:
            raise file.error(row.line, f"{path} has no review whose SHA-256 starts {digest!r}.")
        heading = _HEADINGS.get(str(row.cells.get("heading")), "")
        labels = row_labels(file, row, indent=-len(heading))
        text = heading + tables[name][digest]
        yield replace(
            align(file, text, labels, complete=("terms", "implicit", "opinions")),
            overall=file.sentiment(row.line, row.cells.get("overall")),
            language=str(row.cells.get("language") or "") or file.language,
        )


def _cells_by_digest(path: Path) -> dict[str, str]:
    cells = (cell for row in read_table(path, required=[]) for cell in row.cells.values())
    texts = (encodable(cell).strip() for cell in cells if isinstance(cell, str))
    return {sha256(text.encode()).hexdigest()[:_DIGITS]: text for text in texts if text}
